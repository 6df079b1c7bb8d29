find_package(Boost 1.81 REQUIRED)
find_package(OpenSSL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(samepulse_net STATIC ${sources})
# Beast compiles sooner at -O1, and only the sockets' speed counts.
set_source_files_properties(client.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(samepulse_net PRIVATE samepulse_io Boost::headers OpenSSL::SSL Threads::Threads)
