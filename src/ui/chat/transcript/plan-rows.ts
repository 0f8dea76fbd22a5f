import { wrapRow } from '../../../markdown/wrap.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { ItemOf, PlanStep, Turn } from '../../../thread/model.ts';
import { centredOn } from '../../kit/scroll.ts';
import { hang, proseRows, shortLine } from '../../kit/text-rows.ts';
import { detailRows, MARKS } from './call-rows.ts';

type Plan = ItemOf<'plan'>;

const STEPS = {
  completed: { mark: paint.green('✓'), style: paint.dim },
  inProgress: { mark: paint.cyan('▸'), style: paint.bold },
  pending: { mark: paint.dim('○'), style: (text: string) => text },
};

const isDone = ({ status }: PlanStep) => status === 'completed';
const progressOf = ({ steps }: Plan) => `${steps.filter(isDone).length} of ${steps.length} done`;

/** A turn's latest plan, while a step of it is left. */
export function openPlan({ items }: Turn): Plan | undefined {
  const plan = items.findLast((item) => item.kind === 'plan' && item.state === 'completed') as Plan | undefined;
  return plan?.steps.every(isDone) ? undefined : plan;
}

export function planRows(plan: Plan, width: number): string[] {
  const title = [paint.bold('Plan'), paint.dim(`· ${progressOf(plan)}`), shortLine(plan.explanation ?? '')];
  const steps = plan.steps.flatMap(({ text, status }) =>
    hang(`${STEPS[status].mark} `, proseRows(text, width - 6, STEPS[status].style)),
  );
  return [...hang(`${MARKS.completed} `, wrapRow(title.filter(Boolean).join(' '), width - 2)), ...detailRows(steps)];
}

/** Above the composer: a row for each step, as many as fit around the one at hand. */
export function livePlanRows(plan: Plan, width: number, height: number): string[] {
  const { steps } = plan;
  const top = centredOn(
    steps.findIndex((step) => !isDone(step)),
    height,
    steps.length,
  );
  return steps.slice(top, top + height).map(({ text, status }, at) => {
    const progress = at === 0 && steps.length > height ? paint.dim(` · ${progressOf(plan)}`) : '';
    return truncate(`  ${STEPS[status].mark} ${STEPS[status].style(shortLine(text))}${progress}`, width);
  });
}
