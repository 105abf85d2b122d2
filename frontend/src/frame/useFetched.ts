import { useEffect, useState } from "preact/hooks";

/** The reply to `fetch`, which runs again when `inputs` change. The last reply stays until the next comes. */
export function useFetched<T>(fetch: () => Promise<T>, inputs: unknown[]): { data?: T; error?: string } {
  const [state, setState] = useState<{ data?: T; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    fetch().then(
      (data) => wanted && setState({ data }),
      (error: Error) => wanted && setState({ error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return state;
}
