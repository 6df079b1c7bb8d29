#include <chrono>
#include <thread>

#include "cli/commands.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/words.hpp"
#include "jobs/simulation.hpp"
#include "sim/data_set.hpp"
#include "sim/face.hpp"

namespace samepulse::cli {
namespace {

constexpr double kUsualVideoS = 30;
constexpr double kLongestVideoS = 120;

struct SimulateArguments : jobs::Simulation {
  std::optional<std::string> output;
  bool live = false;
  std::optional<std::string> data_set;
  sim::DataSetSpec set;
};

void require(bool condition, const char* otherwise) {
  if (!condition) throw io::InputError(otherwise);
}

void check_usage(const SimulateArguments& a) {
  require(a.output.has_value() + a.live + a.data_set.has_value() <= 1,
          "give only one of --output, --live and --data-set");
  a.check();
  require(!a.data_set || (!a.hand_over_s && a.session == 1),
          "a data set takes neither --hand-over nor --session");
  const sim::DataSetSpec usual;
  require(a.data_set || (a.set.people == usual.people && a.set.sessions == usual.sessions &&
                         a.set.token.name == usual.token.name),
          "--people, --sessions and --token need --data-set");
}

void write_data_set(const SimulateArguments& arguments, double duration_s) {
  sim::DataSetSpec spec = arguments.set;
  spec.first_seed = arguments.seed;
  spec.duration_s = duration_s;
  spec.wearable = arguments.sensor_spec();
  spec.person = [&](std::uint64_t seed, std::uint64_t session) {
    return arguments.person(seed, session);
  };
  terminal::ProgressBar bar;
  sim::write_data_set(*arguments.data_set, spec, [&](std::size_t done, std::size_t total) {
    bar.show("Simulating", done, total);
  });
}

void write_video(const SimulateArguments& a) {
  require(a.sensor.name == sim::ring().name || a.sensor.name == sim::camera().name,
          "a .y4m file holds a video of the face: leave out --sensor");
  require(!(a.rate_hz || a.polarity || a.lag_s || a.noise || a.motion || a.hand_over_s) &&
              a.sensor_seed == 0 && !a.needs_a_wearable(),
          "a video takes no flags that change a sensor or hand it over");
  const double duration_s = a.duration_s.value_or(kUsualVideoS);
  require(duration_s <= kLongestVideoS, "a video lasts at most 120 s: lower --duration");
  terminal::ProgressBar bar;
  const auto show = [&](std::size_t done, std::size_t total) { bar.show("Drawing", done, total); };
  io::write_file(*a.output, sim::face_video(a.person(a.seed, a.session), duration_s, show));
}

void print_rows(io::Source& source, const std::string& description, bool paced) {
  terminal::print_result(sim::text_head(source.info(), description));
  const auto start = std::chrono::steady_clock::now();
  while (const auto frame = source.next()) {
    if (paced) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(frame->time_s));
    }
    terminal::print_result(sim::text_row(source.info(), *frame));
  }
}

terminal::Exit simulate(const SimulateArguments& arguments) {
  check_usage(arguments);
  if (arguments.output && io::lower(*arguments.output).ends_with(".y4m")) {
    write_video(arguments);
    return terminal::Exit::ok;
  }
  const double duration_s =
      arguments.duration_s.value_or(arguments.live ? HUGE_VAL : jobs::Simulation::kUsualDurationS);
  if (arguments.output || arguments.data_set) arguments.check_fits_in_memory(duration_s);
  if (arguments.data_set) {
    write_data_set(arguments, duration_s);
    return terminal::Exit::ok;
  }

  const auto source = arguments.open(duration_s);
  const std::string description = arguments.description();
  if (arguments.output && arguments.output != "-") {
    io::write_file(*arguments.output, sim::to_text(*source, description));
  } else {
    print_rows(*source, description, arguments.live);
  }
  return terminal::Exit::ok;
}

}  // namespace

void add_simulate(terminal::Command program) {
  const auto arguments = std::make_shared<SimulateArguments>();
  SimulateArguments& a = *arguments;
  terminal::Command command = program.subcommand(
      "simulate", "Simulate people and sensors, as a file, a live stream or a data set");
  command.text("-o,--output", a.output,
               "The CSV file to write, or a .y4m video of the face. Default: standard output");
  command.flag("--live", a.live, "Write to standard output at the pace of the clock");
  add_simulation_flags(command, a);
  command.text("--data-set", a.data_set,
               "A new folder to fill with recordings, guard.csv and match.csv");
  command.count("--people", a.set.people, {1, 1000}, "People in the data set");
  command.count("--sessions", a.set.sessions, {1, 100}, "Sessions for each of them");
  command.choice("--token", a.set.token, jobs::sensor_words(),
                 "The data set's second sensor. Default: camera-pulse");
  command.runs([arguments] { return simulate(*arguments); });
}

}  // namespace samepulse::cli
