# The kernels and their tests, built natively under AddressSanitizer and UndefinedBehaviorSanitizer.
# Nothing is optimized: compiling takes far longer than running, and no faulty read is optimized out.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(kernels PUBLIC -O0 -gline-tables-only ${sanitizers})
target_compile_definitions(kernels PUBLIC _GLIBCXX_ASSERTIONS)
target_precompile_headers(kernels PRIVATE <algorithm> <complex> <functional> <ranges> <span> <string>
                                          <variant> <vector> <hwy/highway.h>)

find_package(GTest REQUIRED PATHS ${LIBRARY_PREFIX} NO_DEFAULT_PATH)
file(GLOB_RECURSE tests CONFIGURE_DEPENDS *.cpp)
add_executable(kernel_tests ${tests})
target_include_directories(kernel_tests PRIVATE .)
target_precompile_headers(kernel_tests PRIVATE <algorithm> <complex> <functional> <map> <random>
                                               <span> <variant> <gtest/gtest.h>)
target_link_libraries(kernel_tests PRIVATE kernels GTest::gmock GTest::gtest_main)
target_link_options(kernel_tests PRIVATE ${sanitizers} -fuse-ld=lld)

# support/allocations.cpp stands in for these. Wrapping needs an ELF linker, and so Linux.
foreach(symbol malloc calloc realloc _Znwm _Znam _ZN6sparse6BufferC1Elm)
  target_link_options(kernel_tests PRIVATE LINKER:--wrap=${symbol})
endforeach()

# The fuzzer needs the kernels compiled again, with coverage. It never reaches the host.
add_executable(fuzz_matrix_market EXCLUDE_FROM_ALL ../files/fuzz_matrix_market.cpp ${primitives}
                                                   ${recipes})
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
  set_property(TARGET fuzz_matrix_market PROPERTY ${property} $<TARGET_PROPERTY:kernels,${property}>)
endforeach()
target_compile_options(fuzz_matrix_market PRIVATE -fwrapv -fsanitize=fuzzer ${sanitizers})
target_link_options(fuzz_matrix_market PRIVATE -fsanitize=fuzzer ${sanitizers} -fuse-ld=lld
                                               LINKER:--unresolved-symbols=ignore-all)
