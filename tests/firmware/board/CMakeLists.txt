# Programs for qemu's MPS2 boards: the AN505 has a Cortex-M33, and the AN386 a Cortex-M4F.
enable_language(ASM)
set(example ${PROJECT_SOURCE_DIR}/examples/firmware)
set(addresses flash_start=0x10000000,--defsym=ram_start=0x38000000)
if(CORTEX_M STREQUAL m4)
  set(addresses flash_start=0,--defsym=ram_start=0x20000000)
endif()

add_executable(player player.c)
add_executable(ring ${example}/ring.c ring_board.c)
set_source_files_properties(${example}/ring.c PROPERTIES COMPILE_DEFINITIONS main=ring_main)
foreach(program player ring)
  target_sources(${program} PRIVATE start.S host.c)
  target_include_directories(${program} PRIVATE ../.. ${example})
  target_link_libraries(${program} PRIVATE samepulse::static)
  # No system calls are linked, so a use of the heap or of files is a failure to link.
  target_link_options(${program} PRIVATE -nostartfiles LINKER:--defsym=${addresses}
    -T${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
  set_target_properties(${program} PROPERTIES SUFFIX .elf
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
endforeach()
