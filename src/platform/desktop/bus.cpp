#include "platform/desktop/bus.hpp"

#include <fmt/core.h>

#include <cstring>

namespace samepulse::platform::desktop {

using std::chrono::microseconds;

Bus::Bus(Kind kind, std::chrono::seconds patience) {
  sd_bus* bus = nullptr;
  check(kind == Kind::system ? sd_bus_open_system(&bus) : sd_bus_open_user(&bus));
  bus_.reset(bus);
  check(sd_bus_set_method_call_timeout(bus, static_cast<uint64_t>(microseconds(patience).count())));
  // The first call would wait 90 s for a bus that hangs.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (dispatch(); sd_bus_is_ready(bus) <= 0; dispatch(std::chrono::milliseconds(50))) {
    if (std::chrono::steady_clock::now() > deadline) check(-ETIMEDOUT);
  }
}

Bus::Message Bus::call(const Message& request) {
  sd_bus_error error{};
  sd_bus_message* reply = nullptr;
  if (sd_bus_call(bus_.get(), request.get(), 0, &error, &reply) >= 0) return Message(reply);
  const std::string text = fmt::format("{} failed: {}", sd_bus_message_get_member(request.get()),
                                       error.message != nullptr ? error.message : "no answer");
  const bool not_there =
      sd_bus_error_has_names(
          &error, "org.freedesktop.login1.NoSuchSession", "org.freedesktop.login1.NoSessionForPID",
          "org.freedesktop.systemd1.NoSuchUnit", "org.freedesktop.systemd1.NoUnitForPID",
          "org.xfce.Xfconf.Error.PropertyNotFound", "org.xfce.Xfconf.Error.ChannelNotFound",
          SD_BUS_ERROR_NAME_HAS_NO_OWNER, SD_BUS_ERROR_UNKNOWN_OBJECT,
          SD_BUS_ERROR_UNKNOWN_METHOD) != 0;
  sd_bus_error_free(&error);
  if (not_there) throw NotThere(text);
  throw ActionError(text);
}

void Bus::send(const Member& method) {
  check(sd_bus_send(bus_.get(), request(method).get(), nullptr));
}

void Bus::on_signal(const Member& signal, Hear hear) {
  const auto pass_on = [](sd_bus_message* message, void* listener, sd_bus_error* /*error*/) {
    (*static_cast<Hear*>(listener))(message);
    return 0;
  };
  check(sd_bus_match_signal(bus_.get(), nullptr, signal.owner, signal.path, signal.interface,
                            signal.name, pass_on, &listeners_.emplace_back(std::move(hear))));
}

void Bus::dispatch(std::chrono::milliseconds wait) {
  const auto take_all = [this] {
    bool any = false;
    while (check(sd_bus_process(bus_.get(), nullptr)) > 0) any = true;
    return any;
  };
  if (take_all() || wait.count() == 0) return;
  const int result = sd_bus_wait(bus_.get(), static_cast<uint64_t>(microseconds(wait).count()));
  if (result != -EINTR) check(result);
  take_all();
}

std::string Bus::owner_of(const char* name) try {
  constexpr const char* kBus = "org.freedesktop.DBus";
  const Message reply = call({kBus, "/org/freedesktop/DBus", kBus, "GetNameOwner"}, "s", name);
  const char* owner = nullptr;
  check(sd_bus_message_read(reply.get(), "s", &owner));
  return owner;
} catch (const NotThere&) {
  return {};
}

std::string Bus::program_of(const std::string& owner) {
  sd_bus_creds* found = nullptr;
  sd_bus_get_name_creds(bus_.get(), owner.c_str(), SD_BUS_CREDS_COMM | SD_BUS_CREDS_AUGMENT,
                        &found);
  const io::Owned<sd_bus_creds, sd_bus_creds_unref> credentials(found);
  const char* name = nullptr;
  return found != nullptr && sd_bus_creds_get_comm(found, &name) >= 0 ? name : "";
}

int Bus::check(int result) {
  if (result < 0) throw ActionError(std::strerror(-result));
  return result;
}

std::vector<std::string> Bus::read_texts(sd_bus_message* message) {
  check(sd_bus_message_enter_container(message, 'a', "s"));
  std::vector<std::string> texts;
  for (const char* text = nullptr; check(sd_bus_message_read(message, "s", &text)) > 0;)
    texts.emplace_back(text);
  return texts;
}

}  // namespace samepulse::platform::desktop
