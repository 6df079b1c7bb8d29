# What `cmake --install` and the Debian packages hold. The library's rules are in src/api.
set(private ${CMAKE_INSTALL_LIBEXECDIR}/samepulse)
set(data ${CMAKE_INSTALL_DATADIR})
set(here ${CMAKE_CURRENT_BINARY_DIR})

# A program finds its modules and the other programs from its real folder, so bin/ holds a link.
function(install_program program component)
  install(TARGETS ${program} DESTINATION ${private}/bin COMPONENT ${component})
  file(RELATIVE_PATH real /${CMAKE_INSTALL_BINDIR} /${private}/bin/${program})
  file(MAKE_DIRECTORY ${here}/links ${here}/completions)
  file(CREATE_LINK ${real} ${here}/links/${program} SYMBOLIC)
  install(FILES ${here}/links/${program} TYPE BIN COMPONENT ${component})

  add_custom_command(OUTPUT ${program}.1.gz completions/${program}
    COMMAND ${program} --man-page > ${program}.1
    COMMAND gzip -9nf ${program}.1
    COMMAND ${program} --bash-completion > completions/${program}
    DEPENDS ${program} COMMENT "Writing the man page and completion of ${program}")
  add_custom_target(${program}-manual ALL DEPENDS ${program}.1.gz)
  add_dependencies(programs ${program}-manual)
  install(FILES ${here}/${program}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
  install(FILES ${here}/completions/${program} DESTINATION ${data}/bash-completion/completions
    COMPONENT ${component})
endfunction()

install_program(samepulse main)
if(SAMEPULSE_RESEARCH)
  install_program(samepulse-lab lab)
endif()
install(TARGETS samepulse-serve samepulse-stream DESTINATION ${private}/bin COMPONENT main)
install(TARGETS samepulse_matlab samepulse_video_backend DESTINATION ${private}/lib COMPONENT main)
install(FILES samepulse.service samepulse-guard.service DESTINATION lib/systemd/user COMPONENT main)
# Desktops look for these in /etc alone. The prefix is known only as they are installed.
install(CODE "
  string(REGEX REPLACE \"^/usr(/local)?/?$\" \"\" root \"\${CMAKE_INSTALL_PREFIX}\")
  file(INSTALL \"${CMAKE_CURRENT_SOURCE_DIR}/samepulse-guard.desktop\" DESTINATION \"\${root}/etc/xdg/autostart\")
  file(INSTALL \"${CMAKE_CURRENT_SOURCE_DIR}/samepulse-guard.conf\" DESTINATION \"\${root}/etc/sway/config.d\")"
  COMPONENT main)
file(WRITE ${here}/conffiles
  "/etc/xdg/autostart/samepulse-guard.desktop\n/etc/sway/config.d/samepulse-guard.conf\n")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${here}/conffiles)
install(FILES policy.toml DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT main)
# The docs, with all that they link to.
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../SECURITY.md ../LICENSE
  TYPE DOC COMPONENT main)
install(DIRECTORY ../docs ../examples ../include TYPE DOC COMPONENT main)
install(FILES ../web/camera-module.js DESTINATION ${CMAKE_INSTALL_DOCDIR}/web COMPONENT main)
install(DIRECTORY ../models TYPE DOC COMPONENT main FILES_MATCHING PATTERN *.md)
install(DIRECTORY ../examples DESTINATION ${data}/doc/libsamepulse-dev COMPONENT headers)

macro(debian_package component package section description)
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${package})
  set(CPACK_DEBIAN_${key}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${key}_DESCRIPTION ${description})
  install(FILES copyright DESTINATION ${data}/doc/${package} COMPONENT ${component})
endmacro()
get_target_property(abi samepulse_shared SOVERSION)
set(library libsamepulse${abi})
debian_package(main samepulse admin "The command and the service, which lock when the wearer changes.")
debian_package(library ${library} libs "The shared libraries: the match and the guard, and the camera.")
debian_package(headers libsamepulse-dev libdevel
  "The C and C++ headers, the static libraries, and the camera as WebAssembly.")
debian_package(lab samepulse-lab science "Trains the models, and reruns the papers' experiments.")

# dpkg-shlibdeps works out the rest, for the modules too.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_HEADERS_PACKAGE_DEPENDS "${library} (= ${PROJECT_VERSION}), libhwy-dev")
set(CPACK_DEBIAN_LAB_PACKAGE_DEPENDS "samepulse (= ${PROJECT_VERSION}), libopenblas0-pthread")
# Bluetooth sensors, logind with the user's systemd, the user's bus, notifications and sway's locker.
# Most desktops provide notification-daemon. dunst serves X11 and Wayland, and brings no desktop.
# GLib's gsettings tells whether GNOME or MATE forbids locking.
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS
  "bluez, libpam-systemd | logind, dbus-user-session, dunst | notification-daemon, swaylock, \
libglib2.0-bin")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "bash-completion, samepulse-lab")
# CPack's own way to write these two warns of each module.
file(WRITE ${here}/shlibs "libsamepulse ${abi} ${library} (>= ${PROJECT_VERSION})\n"
  "libsamepulse-camera ${abi} ${library} (>= ${PROJECT_VERSION})\n")
file(WRITE ${here}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${here}/shlibs ${here}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
# The Python component is for pip alone.
set(CPACK_COMPONENTS_ALL main library headers lab)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "samepulse maintainers" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "authentication from the pulse wave (PPG)")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
# Whatever the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
