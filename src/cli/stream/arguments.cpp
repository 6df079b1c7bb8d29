#include "cli/stream/arguments.hpp"

#include "cli/flags.hpp"

namespace samepulse::cli {

void declare_stream(terminal::Command program,
                    const std::function<terminal::Exit(const StreamArguments&)>& run) {
  const auto arguments = std::make_shared<StreamArguments>();
  auto command = program.subcommand(
      "stream", "Play a recording or a live sensor to the service, as a wearable");
  command.required("SOURCE", arguments->source,
                   "A recording, played in real time; a serial port; or a Bluetooth address");
  command.required("--to", arguments->url, "The service's address, such as http://localhost:7412");
  command.text("--code", arguments->code, "Pair first, with this code from the dashboard");
  command.text(
      "--credential", arguments->credential,
      "The file that keeps the credential. Default: one for this source, in the state folder");
  command.text("--authority", arguments->authority,
               "The authority.crt of a service that made its own certificate");
  command.number("--start", arguments->start_s, {0, 1e9},
                 "Start this many seconds into the recording");
  command.number("--at", arguments->at_unix_s, {0, 1e11},
                 "Start at this Unix time, to play recordings in step");
  add_read_flags(command, arguments->read);
  add_pauses_flag(command, arguments->read);
  add_serial_flags(command, arguments->serial);
  command.flag("--json", arguments->json, "Print a JSON object for each state and decision");
  command.runs([arguments, run] { return run(*arguments); });
}

}  // namespace samepulse::cli
