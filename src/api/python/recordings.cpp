#include "api/python/calls.hpp"
#include "eval/inputs.hpp"
#include "io/open_recording.hpp"
#include "io/out_of_memory.hpp"
#include "io/roles.hpp"
#include "io/video/backend.hpp"
#include "jobs/settings.hpp"
#include "jobs/simulation.hpp"
#include "sim/face.hpp"

namespace samepulse::python {
namespace {

struct Reading {
  io::ReadOptions read;
  video::VideoOptions video;
};

Reading reading_of(Given given, std::vector<std::string>& notes) {
  auto reading = Keywords::fill<Reading>(std::move(given), [](Keywords& form, Reading& settings) {
    jobs::add_read_flags(form, settings.read);
    jobs::add_camera_flag(form, "--camera", settings.video.method);
  });
  reading.video.note = [&notes](const std::string& note) { notes.push_back(note); };
  return reading;
}

Value published(SamplesIn<Owned> samples, const std::vector<std::string>& notes = {}) {
  const io::SourceInfo& info = samples.info;
  const auto troubles = each(samples.troubles, [](const Trouble& trouble) {
    return List{trouble.from_s, trouble.to_s, trouble.advice};
  });
  return record("format", info.format, "rate_hz", info.rate_hz, "channels", info.channels,
                "other_channels", io::names_of(info.others), "polarity",
                io::polarity_words().at(static_cast<std::size_t>(info.polarity)).first,
                "calendar_offset_s", info.calendar_offset_s, "is_video", samples.is_video,
                "troubles", troubles, "notes", notes, "times_s", std::move(samples.times_s),
                "pulse", std::move(samples.pulse), "others", std::move(samples.others), "delays_s",
                std::move(samples.delays_s), "clock_steps", std::move(samples.clock_steps));
}

class ArrayDecoder final : public video::Decoder {
 public:
  explicit ArrayDecoder(std::function<std::optional<Pixels>()> next) : next_(std::move(next)) {}

  std::optional<camera::Picture> next() override {
    const std::optional<Pixels> pixels = next_();
    if (!pixels) return std::nullopt;
    using enum camera::Picture::Colours;
    camera::Picture picture;
    picture.time_s = pixels->time_s;
    picture.width = pixels->width;
    picture.height = pixels->height;
    picture.planes[0] = {pixels->data, std::ptrdiff_t{3} * pixels->width, pixels->width,
                         pixels->height, 3};
    picture.full_range = true;
    picture.colours = pixels->blue_first ? bgr : rgb;
    return picture;
  }

 private:
  std::function<std::optional<Pixels>()> next_;
};

jobs::Simulation simulation_of(Given given) {
  auto simulation = Keywords::fill<jobs::Simulation>(
      std::move(given), [](auto& form, auto& settings) { add_simulation_flags(form, settings); });
  simulation.check();
  return simulation;
}

}  // namespace

eval::Input input_of(const Named& recording) {
  return recording.samples ? replay(recording.name, *recording.samples)
                           : eval::file_input(recording.name);
}

Value read_file(const std::string& path, Given given, const Breathe& breathe) {
  std::vector<std::string> notes;
  const Reading reading = reading_of(std::move(given), notes);
  const eval::Input input = eval::file_input(path);
  return io::naming_memory(path, [&] {
    return published(
        gather(path, *input.open(reading.read, reading.video), input.is_video, breathe), notes);
  });
}

Value read_text(const std::string& name, int descriptor, Given given) {
  std::vector<std::string> notes;
  const auto source =
      io::open_live_text(descriptor, name, reading_of(std::move(given), notes).read);
  return published(gather(name, *source, false, [] {}));
}

Value read_columns(const std::string& name, std::vector<Column> columns, Given given) {
  std::vector<std::string> notes;
  const std::size_t rows = columns.empty() ? 0 : columns.front().values.size();
  const auto source =
      open_columns(std::move(columns), {name, reading_of(std::move(given), notes).read});
  const auto no_breath = [] {};
  return published(gather(name, *source, false, no_breath, rows));
}

Value read_pictures(std::function<std::optional<Pixels>()> next, Given given,
                    const Breathe& breathe) {
  std::vector<std::string> notes;
  const auto source = video::open_pictures(std::make_unique<ArrayDecoder>(std::move(next)),
                                           reading_of(std::move(given), notes).video);
  return published(gather("pictures", *source, true, breathe), notes);
}

Value simulate(Given given, const Breathe& breathe) {
  const jobs::Simulation simulation = simulation_of(std::move(given));
  const double duration_s = simulation.duration_s.value_or(jobs::Simulation::kUsualDurationS);
  simulation.check_fits_in_memory(duration_s);
  const std::string name = simulation.description();
  return record("name", name, "samples",
                published(gather(name, *simulation.open(duration_s), false, breathe)));
}

std::function<Value(double)> simulate_face(Given given, std::size_t width, std::size_t height) {
  const jobs::Simulation simulation = simulation_of(std::move(given));
  const auto face =
      std::make_shared<sim::Face>(simulation.person(simulation.seed, simulation.session));
  return
      [face, width, height](double time_s) { return Value(face->draw(time_s, {}, width, height)); };
}

}  // namespace samepulse::python
