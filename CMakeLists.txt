cmake_minimum_required(VERSION 3.25)
project(sparse_wasm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The prefix's include folder also holds host headers, so only these libraries are let through.
set(LIBRARY_PREFIX "" CACHE PATH "Where Highway, Eigen, fast_float and {fmt} are installed")
set(libraries ${CMAKE_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${libraries})
foreach(folder hwy eigen3/Eigen fast_float fmt)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${LIBRARY_PREFIX}/include/${folder} ${libraries}/${name} SYMBOLIC)
endforeach()

file(GLOB primitives CONFIGURE_DEPENDS cpp/primitives/*.cpp)
file(GLOB recipes CONFIGURE_DEPENDS cpp/core/*.cpp cpp/ops/*.cpp cpp/files/*.cpp)
add_library(kernels OBJECT ${primitives} ${recipes})
target_include_directories(kernels PUBLIC cpp)
target_include_directories(kernels SYSTEM PUBLIC ${libraries})
target_compile_definitions(kernels PUBLIC HWY_COMPILE_ONLY_STATIC HWY_IS_DEBUG_BUILD=0
                                          FMT_HEADER_ONLY FMT_USE_LOCALE=0)
# Eigen keeps its scratch off the stack, which is small in WebAssembly.
target_compile_definitions(kernels PUBLIC EIGEN_NO_IO EIGEN_STACK_ALLOCATION_LIMIT=0)
# Integer values wrap on overflow, as they do in TensorFlow.
target_compile_options(kernels PUBLIC -fwrapv -Wall -Wextra -Werror)

if(NOT EMSCRIPTEN)
  add_subdirectory(test/cpp)
  return()
endif()

target_compile_options(kernels PUBLIC -msimd128 -fwasm-exceptions
                                      -ffile-prefix-map=${CMAKE_SOURCE_DIR}=.)
# The module's size is most of its start-up time, and recipes have few loops of their own.
file(GLOB small CONFIGURE_DEPENDS cpp/core/*.cpp cpp/ops/*.cpp)
list(FILTER small EXCLUDE REGEX cholesky)
set_source_files_properties(${small} PROPERTIES COMPILE_OPTIONS -Os)
target_compile_options(kernels PRIVATE -O2)
target_compile_definitions(kernels PUBLIC NDEBUG)

file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
add_executable(sparse ${bindings})
target_link_libraries(sparse PRIVATE kernels embind)
target_compile_options(sparse PRIVATE -Os)
target_link_options(
  sparse PRIVATE -O3 -msimd128 -fwasm-exceptions -Wno-version-check
  --no-entry --emit-tsd=sparse.d.ts
  -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0 -sEXPORTED_RUNTIME_METHODS=HEAPU8
  -sWASM_ASYNC_COMPILATION=0 -sINCOMING_MODULE_JS_API=wasmBinary
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=512KB
  # The heap never shrinks, so it grows by little more than is asked.
  -sMEMORY_GROWTH_GEOMETRIC_STEP=0.05
  # Binaryen would merge every function with its only caller. Engines allocate registers badly in
  # such giants, and optimize a function only between its calls.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=24
  # No eval, so that a Content Security Policy need allow only 'wasm-unsafe-eval'.
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT)
