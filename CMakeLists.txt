# The development build: incremental, with warnings as errors. Users get binding.gyp's.
#   npm run build:dev
#   npx cmake-js build --CDSANITIZE=address,undefined
cmake_minimum_required(VERSION 3.20)
project(sunbear C CXX)

if(CUDA_BACKEND)
  add_subdirectory(native/cuda)
  return()
endif()

set(SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
option(FAULTS "Let tests make allocations fail (Linux only)")

execute_process(
  COMMAND node scripts/native-sources.js
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  OUTPUT_VARIABLE sources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" sources "${sources}")
# Asks for the list again when a file comes or goes.
file(GLOB_RECURSE watched CONFIGURE_DEPENDS native/*.cc)

add_library(sunbear SHARED ${sources} ${CMAKE_JS_SRC})
set_target_properties(sunbear PROPERTIES PREFIX "" SUFFIX ".node" CXX_VISIBILITY_PRESET hidden)
target_compile_features(sunbear PRIVATE cxx_std_20)
target_include_directories(sunbear PRIVATE native)
target_include_directories(sunbear SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(sunbear PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(sunbear PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  -Wall -Wextra -Werror -Wno-psabi -Wno-missing-field-initializers)
target_link_libraries(sunbear PRIVATE ${CMAKE_JS_LIB} ${CMAKE_DL_LIBS})

# zstd's names stay hidden, or those in Node 22 and later would replace them.
file(GLOB_RECURSE zstd vendor/zstd/*.c)
set_source_files_properties(${zstd} PROPERTIES
  COMPILE_DEFINITIONS "ZSTDLIB_VISIBLE=;ZSTDERRORLIB_VISIBLE=;ZSTD_DISABLE_ASM;ZSTD_TRACE=0"
  COMPILE_OPTIONS "-w;-O2;-fvisibility=hidden")
# zlib's header lies among Node's own.
execute_process(
  COMMAND node -p "path.resolve(process.execPath, '../../include/node')"
  OUTPUT_VARIABLE node_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set_source_files_properties(native/codecs/libraries.cc native/codecs/lz4.cc PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_SOURCE_DIR}/vendor/zstd/lib;${node_headers}")

if(SANITIZE)
  target_compile_options(sunbear PRIVATE -O1 -g1 -fsanitize=${SANITIZE} -fno-sanitize-recover=all)
  target_link_options(sunbear PRIVATE -fsanitize=${SANITIZE})
endif()
if(FAULTS)
  target_sources(sunbear PRIVATE test/native/faults.cc)
  set_source_files_properties(native/binding/addon.cc PROPERTIES
    COMPILE_DEFINITIONS napi_register_module_v1=register_addon)
  # -Bsymbolic: our copies of the library's templates are used, and not Node's.
  target_link_options(sunbear PRIVATE -Wl,-Bsymbolic)
  foreach(name _Znwm _ZnwmRKSt9nothrow_t _Znam _ZdlPv _ZdlPvm _ZN7sunbear6Buffer8allocateEm)
    target_link_options(sunbear PRIVATE -Wl,--wrap=${name})
  endforeach()
endif()
