# cmake -DFILES=a;b -DOUTPUT=out.cpp -P embed_pages.cmake
set(entries "")
foreach(file ${FILES})
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  cmake_path(GET file FILENAME name)
  string(APPEND entries "      {\"${name}\", \"${escaped}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"service/pages.hpp\"

std::map<std::string_view, std::string_view> samepulse::service::page_files() {
  using namespace std::string_view_literals;
  return {\n${entries}  };
}
")
