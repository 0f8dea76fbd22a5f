import { Box, Text } from 'ink';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { fit, truncate } from '../../terminal/width.ts';
import type { Approval, Decision } from '../../thread/model.ts';
import { KEYS, keyOf } from '../keys.ts';

const QUESTIONS = {
  command: 'Run this command?',
  patch: 'Apply these changes?',
  access: 'Grant this access?',
  tool: 'Allow this tool call?',
};

/** The question and its keys. What would be allowed is printed whole just above it, in the transcript. */
export function ApprovalPrompt({
  approval,
  bySubagent,
  width,
}: {
  approval: Approval;
  bySubagent: boolean;
  width: number;
}) {
  const { subject, reason, decisions } = approval;
  const label = (decision: Decision) =>
    decision === 'prefix' && subject.kind === 'command'
      ? `Yes, and always for commands that start with ${paint.bold(safeLine(subject.prefix ?? ''))}`
      : KEYS.approval[decision].help;
  return (
    <Box flexDirection="column" paddingX={2}>
      <Text>
        {paint.bold(QUESTIONS[subject.kind])}
        {bySubagent && paint.dim(' (asked by a subagent)')}
        {reason && ` ${truncate(safeLine(reason), 2 * width)}`}
      </Text>
      {decisions.map((decision) => (
        <Text key={decision} wrap="truncate">
          {paint.cyan.bold(fit(keyOf(KEYS.approval[decision]), 5))}
          {label(decision)}
        </Text>
      ))}
    </Box>
  );
}
