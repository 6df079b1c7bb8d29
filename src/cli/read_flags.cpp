#include "cli/read_flags.hpp"

#include "io/request.hpp"
#include "io/settings.hpp"

namespace samepulse::cli {

void add_read_flags(terminal::Command command, io::ReadOptions& options,
                    const std::string& prefix) {
  options.setting_prefix = prefix;
  const std::string whose = prefix == "--" ? "" : " (the token's)";
  command.number(prefix + "rate", options.rate_hz, {io::kMinRateHz, io::kMaxRateHz},
                 "Samples a second, for a file with no times; it overrules the file" + whose);
  command.text(prefix + "channel", options.channel,
               "The name or number of the channel that holds the pulse" + whose);
  command.choice(prefix + "polarity", options.polarity, io::polarity_words(),
                 "Which way the systolic peaks point" + whose);
  command.choice(prefix + "time-unit", options.time_unit, io::time_unit_words(),
                 "The unit of the time column" + whose);
}

void add_serial_flags(terminal::Command command, platform::SerialOptions& options) {
  command.count("--baud", options.baud, {1200, 2'000'000}, "The speed of a serial port");
}

}  // namespace samepulse::cli
