// @ts-check
// Prints the one list of sources that binding.gyp and CMakeLists.txt both build.
import { nativeFiles } from './native-files.js';
import { zstdSources } from './zstd.js';

console.log([...nativeFiles(/\.cc$/), ...zstdSources()].join('\n'));
