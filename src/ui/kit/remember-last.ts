/** Keeps the last result, so that a frame pays only for what has changed. */
export function rememberLast<Value>() {
  let last: { inputs: unknown[]; value: Value } | undefined;
  return (inputs: unknown[], make: () => Value): Value => {
    if (!last || last.inputs.some((input, index) => input !== inputs[index])) last = { inputs, value: make() };
    return last.value;
  };
}
