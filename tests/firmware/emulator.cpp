#include "firmware/emulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <utility>

#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse::firmware_test {
namespace {

std::string processor() {
  const char* const named = std::getenv("CORTEX_M");
  return named != nullptr ? named : "m33";
}

template <typename Struct>
std::string bytes_of(std::span<const Struct> structs) {
  return {reinterpret_cast<const char*>(structs.data()), structs.size_bytes()};
}

}  // namespace

void Script::add(const io::Recording& recording, std::uint64_t kind, double from_s) {
  const bool others = recording.info.others.any();
  if (others) {
    setup.other_channels =
        SAMEPULSE_CHANNEL_MOTION | SAMEPULSE_CHANNEL_CONDUCTANCE | SAMEPULSE_CHANNEL_TEMPERATURE;
  }
  std::vector<Call> added;
  for (const Frame& frame : recording.frames) {
    if (frame.time_s < from_s) continue;
    added.push_back({kind,
                     frame.time_s,
                     {frame.pulse[0], frame.motion[0], frame.motion[1], frame.motion[2],
                      frame.contact.conductance, frame.contact.temperature}});
  }
  const std::vector<Call> earlier = std::exchange(calls, {});
  std::ranges::merge(earlier, added, std::back_inserter(calls), {}, &Call::time_s, &Call::time_s);
}

std::vector<std::string> Outcome::story() const {
  std::vector<std::string> entries;
  entries.reserve(events.size());
  for (const Told& event : events) entries.push_back(fmt::format("{}: {}", event.what, event.code));
  return entries;
}

Outcome on_the_desktop(const Script& script) {
  const samepulse_options options = options_of(&script.setup);
  const std::array creates{samepulse_create_guard, samepulse_create_wearer,
                           samepulse_create_split_wearer};
  samepulse_engine* engine = nullptr;
  creates.at(script.setup.kind)(&options, &engine);
  Outcome outcome;
  for (const Call& call : script.calls) {
    play(engine, &call);
    for (samepulse_event event; samepulse_poll(engine, &event);)
      outcome.events.push_back(told_of(&event));
  }
  outcome.verdict.resize(SAMEPULSE_VERDICT_BYTES);
  if (!samepulse_get_verdict(engine, outcome.verdict.data())) outcome.verdict.clear();
  samepulse_destroy(engine);
  return outcome;
}

std::string image(const std::string& program) {
  return test::source_tree(fmt::format("build-cortex-{}/bin/{}.elf", processor(), program));
}

Outcome on_the_board(const Script& script, const std::string& program) {
  const test::TempDir folder;
  folder.write("run.script", bytes_of<Setup>({&script.setup, 1}) + bytes_of<Call>(script.calls));
  const test::Outcome ran = test::run(
      {"qemu-system-arm", "-M", processor() == "m4" ? "mps2-an386" : "mps2-an505", "-display",
       "none", "-serial", "null", "-monitor", "none", "-icount", "shift=0", "-semihosting-config",
       "enable=on,target=native,arg=" + (folder / "run").string(), "-kernel", image(program)});
  if (ran.exit_code != 0)
    throw std::runtime_error(fmt::format("the board ended with {}: {}", ran.exit_code, ran.err));
  const std::string answer = test::read_file(folder / "run.told");
  Outcome outcome{std::vector<Told>((answer.size() - sizeof(Cost)) / sizeof(Told))};
  std::memcpy(outcome.events.data(), answer.data(), answer.size() - sizeof(Cost));
  std::memcpy(&outcome.cost, &answer[answer.size() - sizeof(Cost)], sizeof(Cost));
  return outcome;
}

}  // namespace samepulse::firmware_test
