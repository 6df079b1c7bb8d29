#include "sim/data_set.hpp"

#include <fmt/format.h>

#include <vector>

#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/roles.hpp"
#include "sim/simulator.hpp"

namespace samepulse::sim {
namespace {

namespace fs = std::filesystem;

/// Files that are removed again unless all of them get written.
class Draft {
 public:
  explicit Draft(fs::path folder) : folder_(std::move(folder)) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error && fs::is_empty(folder_, error)) return;
    throw io::InputError(fmt::format("{}: a data set needs a new or empty folder{}",
                                     folder_.string(), error ? ": " + error.message() : ""));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    for (const fs::path& path : written_) fs::remove(path, ignored);
  }

  void write(const std::string& name, const std::string& content) {
    io::write_file(folder_ / name, content);
    written_.push_back(folder_ / name);
  }

  void keep() { written_.clear(); }

 private:
  fs::path folder_;
  std::vector<fs::path> written_;
};

}  // namespace

std::string text_head(const io::SourceInfo& info, const std::string& description) {
  const auto [motion, conductance, temperature, on_skin] = info.others;
  return fmt::format("# Simulated by samepulse, not a real person: {}\ntime,{}{}{}{}{}",
                     description, fmt::join(info.channels, ","),
                     motion ? ",acc_x [g],acc_y [g],acc_z [g]" : "", conductance ? ",eda [uS]" : "",
                     temperature ? ",skin_temp [C]" : "", on_skin ? ",on_skin" : "");
}

std::string text_row(const io::SourceInfo& info, const Frame& frame) {
  std::string row = fmt::format("{:.6f}", frame.time_s);
  const auto add = [&row](double value) {
    row += std::isnan(value) ? "," : fmt::format(",{:.6g}", value);
  };
  for (std::size_t i = 0; i < info.channels.size(); ++i) add(frame.pulse[i]);
  io::for_each_other(info.others, frame, add);
  return row;
}

std::string to_text(io::Source& source, const std::string& description) {
  std::string text = text_head(source.info(), description) + "\n";
  while (const auto frame = source.next()) text += text_row(source.info(), *frame) + "\n";
  return text;
}

void write_data_set(const fs::path& folder, const DataSetSpec& spec,
                    const std::function<void(std::size_t done, std::size_t total)>& progress) {
  Draft draft(folder);
  const std::string label = "# Simulated by samepulse, not real people\n";
  std::string guard = label + "person,session,file,device\n";
  std::string match = label + "person,session,token,wearable,offset,device\n";
  SensorSpec token = spec.token;
  // Two sensors of one kind must not share their noise.
  token.seed = spec.wearable.seed + 1;

  const std::size_t total = spec.people * spec.sessions;
  for (std::size_t i = 0; i < total; ++i) {
    const std::uint64_t seed = spec.first_seed + i / spec.sessions;
    const std::uint64_t session = 1 + i % spec.sessions;
    const auto write = [&](const SensorSpec& sensor, std::string_view role) {
      std::string name = fmt::format("sim{}-{}-{}.csv", seed, session, role);
      draft.write(name,
                  to_text(*open_sensor(spec.person(seed, session), sensor, spec.duration_s),
                          fmt::format("{}, seed {}, session {}", sensor.name, seed, session)));
      return name;
    };
    const std::string token_file = write(token, "token");
    const std::string wearable_file = write(spec.wearable, "wearable");
    guard += fmt::format("sim{},{},{},{}\n", seed, session, wearable_file, spec.wearable.name);
    match += fmt::format("sim{},{},{},{},0,{}\n", seed, session, token_file, wearable_file,
                         spec.wearable.name);
    progress(i + 1, total);
  }
  draft.write("guard.csv", guard);
  draft.write("match.csv", match);
  draft.keep();
}

}  // namespace samepulse::sim
