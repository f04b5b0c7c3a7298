# The native fuzzer, which needs Clang 16 or later. See ../README.md.
cmake_minimum_required(VERSION 3.20)
project(sunbear_fuzz C CXX)

get_filename_component(root ../.. ABSOLUTE)
execute_process(
  COMMAND node scripts/native-sources.js
  WORKING_DIRECTORY ${root}
  OUTPUT_VARIABLE sources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" sources "${sources}")
list(FILTER sources EXCLUDE REGEX "^native/binding/")
list(TRANSFORM sources PREPEND ${root}/)
find_package(ZLIB REQUIRED)

add_executable(fuzzer fuzzer.cc ${sources})
set_target_properties(fuzzer PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(fuzzer PRIVATE cxx_std_20)
target_include_directories(fuzzer PRIVATE ${root}/native ${root}/vendor/zstd/lib)
# GCC defines this itself. With it every buffer comes from malloc, where overruns are seen.
target_compile_definitions(fuzzer PRIVATE __SANITIZE_ADDRESS__ ZSTD_DISABLE_ASM ZSTD_TRACE=0)
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE -O1 -w -Wno-psabi -gline-tables-only -ffp-contract=off
  "$<$<COMPILE_LANGUAGE:CXX>:${checks}>")
target_link_options(fuzzer PRIVATE ${checks})
target_link_libraries(fuzzer PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
