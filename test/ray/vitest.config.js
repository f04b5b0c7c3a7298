import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/ray/*.ray.ts'],
    globalSetup: 'test/ray/isolated.ts',
    testTimeout: 180_000,
    hookTimeout: 120_000,
    fileParallelism: false,
  },
});
