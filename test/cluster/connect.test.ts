import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { connect } from '../../lib/ray/index.js';

describe('connect', () => {
  it('says what to do when there is no Python', async () => {
    await expect(connect({ python: '/nowhere/python' })).rejects.toThrow(/SUNBEAR_PYTHON/);
  });

  it('refuses options that it could not honour', async () => {
    await expect(connect({ adress: 'auto' })).rejects.toThrow(/Did you mean 'address'/);
    await expect(connect({ token: 'secret' })).rejects.toThrow(sb.ValueError);
  });
});
