import { vi } from 'vitest';
import { addon } from '../lib/engine/addon.js';

/** The stages that some blocking work runs. */
export function stagesOf(work: () => unknown) {
  const spy = vi.spyOn(addon, 'run');
  try {
    work();
    return spy.mock.calls.map(([stage]) => stage);
  } finally {
    spy.mockRestore();
  }
}
