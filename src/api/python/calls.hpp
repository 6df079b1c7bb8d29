#pragma once

#include "api/python/columns.hpp"
#include "api/python/keywords.hpp"
#include "api/python/samples.hpp"
#include "api/python/value.hpp"

/// What `samepulse._native` does, with no Python in it. The keys of each result are the fields of
/// the package's class for it. All throw `io::InputError`.
namespace samepulse::python {

/// Long work calls it often, from any thread. It throws once the user has pressed Ctrl-C.
using Breathe = std::function<void()>;

/// Without samples, the name is a file's.
struct Named {
  std::string name;
  std::optional<SamplesIn<Borrowed>> samples;
};

eval::Input input_of(const Named& recording);

/// Rows of three bytes a pixel, with no padding. They last until the next are asked for.
struct Pixels {
  double time_s;
  const std::uint8_t* data;
  int width;
  int height;
  bool blue_first;
};

// In recordings.cpp.
Value read_file(const std::string& path, Given given, const Breathe& breathe);
Value read_text(const std::string& name, int descriptor, Given given);
Value read_columns(const std::string& name, std::vector<Column> columns, Given given);
Value read_pictures(std::function<std::optional<Pixels>()> next, Given given,
                    const Breathe& breathe);
Value simulate(Given given, const Breathe& breathe);
/// It draws the picture of a time. Times must not fall.
std::function<Value(double)> simulate_face(Given given, std::size_t width, std::size_t height);

// In judgements.cpp.
Value inspect(const Named& recording);
Value embed(const Named& recording, Given given);
Value run_match(const Named& token, const std::vector<Named>& wearables, Given given);
Value run_guard(const Named& recording, const std::optional<Named>& second, Given given,
                const Breathe& breathe);

// In evaluation.cpp.
struct Row {
  std::string person;
  std::string session;
  std::string device;
  std::string condition;
  /// The guard's one, or a token and a wearable.
  std::vector<Named> recordings;
  double offset_s = 0;
};

/// Without rows, the name is a file's.
struct Manifest {
  std::string name;
  std::vector<Row> rows;
};

struct Study {
  std::string job;
  std::vector<Manifest> manifests;
  /// These three are for the guard.
  std::vector<Manifest> pairs;
  std::vector<std::string> take_offs;
  bool curves = false;
};

Value evaluate(const Study& study, Given given, const Breathe& breathe);

}  // namespace samepulse::python
