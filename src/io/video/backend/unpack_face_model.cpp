// Runs at build time. dlib keeps its face model compressed, and unpacking it takes 0.4 s and a
// library that can't go into a module. This writes it out as a source file, unpacked.

#include <dlib/image_processing/frontal_face_detector.h>

#include <fstream>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should stop the build.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string model = dlib::get_serialized_frontal_faces();
  std::ofstream source(argv[1]);
  source << "#include <string_view>\n"
            "namespace samepulse::video {\n"
            "std::string_view dlib_face_model() {\n  return {\"";
  for (const char byte : model) source << '\\' << std::oct << +static_cast<unsigned char>(byte);
  source << "\", " << std::dec << model.size() << "};\n}\n}\n";
  source.close();
  return source ? 0 : 1;
}
