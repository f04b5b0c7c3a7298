// @ts-check
// Prints the one list of sources that binding.gyp and CMakeLists.txt both build.
import { nativeFiles } from './native-files.js';

console.log(nativeFiles(/\.cc$/).join('\n'));
