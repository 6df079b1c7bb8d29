# `make package` leaves the Debian packages in build/.
.PHONY: package
package:
	$(call configure,all package,$(PROGRAMS))
	cmake --build build -j $(JOBS) --target programs
	rm -f build/*.deb
	cpack --config build/CPackConfig.cmake
	rm -rf build/_CPack_Packages
