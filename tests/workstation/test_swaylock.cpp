// Real swaylock, with the PAM settings in $HOME/pam. It notes its process in $HOME/locker. A script
// wouldn't do, since the guard shares its connection to the compositor only with a program.
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

int main(int /*argc*/, char** argv) {
  const char* const home = std::getenv("HOME");
  if (home == nullptr) return EXIT_FAILURE;
  ::setenv("LD_PRELOAD", "libpam_wrapper.so", 1);
  ::setenv("PAM_WRAPPER", "1", 1);
  ::setenv("PAM_WRAPPER_SERVICE_DIR", (std::string(home) + "/pam").c_str(), 1);
  std::ofstream(std::string(home) + "/locker") << ::getpid();
  ::execv("/usr/bin/swaylock", argv);
  return EXIT_FAILURE;
}
