# Debian's compiler for Cortex-M, with newlib. -DCORTEX_M=m33 or m4 names the processor.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CORTEX_M)

set(CORTEX_M m33 CACHE STRING "The processor: m33 or m4")
set(flags "-mcpu=cortex-${CORTEX_M} -mthumb -mfloat-abi=hard --specs=nano.specs")
set(CMAKE_ASM_FLAGS_INIT ${flags})
set(CMAKE_C_FLAGS_INIT ${flags})
# GCC otherwise notes each argument that it passes differently from its version 7.
set(CMAKE_CXX_FLAGS_INIT "${flags} -Wno-psabi")
