# The optional CUDA addon: see scripts/build-cuda.js. CUDA_BACKEND is "device", or "host" for tests.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
if(CUDA_BACKEND STREQUAL "host")
  list(FILTER sources EXCLUDE REGEX backend_cuda)
else()
  list(FILTER sources EXCLUDE REGEX backend_host)
  enable_language(CUDA)
endif()

add_library(sunbear_cuda MODULE ${sources} ../core/error.cc ../core/spec.cc ../core/type.cc)
set_target_properties(sunbear_cuda PROPERTIES
  PREFIX "" SUFFIX ".node" CXX_STANDARD 20 CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(sunbear_cuda PRIVATE ..)
target_include_directories(sunbear_cuda SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(sunbear_cuda PRIVATE NAPI_VERSION=8)
target_link_options(sunbear_cuda PRIVATE -Wl,-z,nodelete)

# Neither may fuse a multiplication with an addition, which the CPU's kernels round apart.
if(CUDA_BACKEND STREQUAL "host")
  find_program(NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
  file(REAL_PATH ${NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH bin)
  find_path(THRUST thrust/version.h REQUIRED
    HINTS ${bin}/.. /usr/local/cuda PATH_SUFFIXES include/cccl include)
  target_include_directories(sunbear_cuda SYSTEM PRIVATE ${THRUST})
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  target_compile_definitions(sunbear_cuda PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
  target_compile_options(sunbear_cuda PRIVATE
    -O1 -ffp-contract=off -Wall -Wextra -Werror -Wno-missing-field-initializers)
else()
  target_compile_options(sunbear_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:
    -std=c++20 --extended-lambda --expt-relaxed-constexpr --fmad=false
    --Werror=cross-execution-space-call,ext-lambda-captures-this>)
endif()
