#include "core/session/event.hpp"

#include "core/words.hpp"

namespace samepulse::session {
namespace {

using enum Reason;

constexpr auto kReasons = std::to_array<ReasonWords<Reason>>({
    {opened, "opened", "session opened"},
    {enrolled, "enrolled", "wearer enrolled"},
    {recognised, "recognised", "wearer recognised"},
    {matched, "matched", "the same pulse as the token's"},
    {second_agrees, "second_agrees", "the same pulse as the wearer's other device"},
    {second_differs, "second_differs", "not the same pulse as the wearer's other device"},
    {suspected, "suspected", "the pulse looks unlike the wearer's"},
    {unrecognised, "unrecognised", "wearer not recognised lately"},
    {hole, "hole", "a hole in the signal"},
    {stranger, "stranger", "another wearer"},
    {no_signal, "no_signal", "no signal: flat, off the skin, or the stream stopped"},
    {contact_lost, "contact_lost", "skin contact lost"},
    {off_skin, "off_skin", "the sensor seems to be off the skin"},
    {looped, "looped", "the signal repeats itself, as a recording would"},
    {not_worn, "not_worn", "no signal of a worn sensor"},
    {not_enrolled, "not_enrolled", "nobody was enrolled in time"},
    {no_pulse_to_enrol, "no_pulse_to_enrol", "too little clean pulse to enrol"},
    {hole_while_enrolling, "hole_while_enrolling", "a hole in the signal while enrolling"},
    {unrecognised_too_long, "unrecognised_too_long", "wearer not recognised for too long"},
    {unrecognised_after_hole, "unrecognised_after_hole", "wearer not recognised after a hole"},
    {too_old, "too_old", "session too old"},
    {not_matched, "not_matched", "not the same pulse as the token's"},
    {voucher_locked, "voucher_locked", "the wearable that vouched for it locked"},
    {vouching_ended, "vouching_ended", "the vouching for it ended"},
    {link_lost, "link_lost", "the radio link to the sensor was lost"},
    {link_weak, "link_weak", "the sensor's radio stayed far weaker than at the desk"},
    {logged_out, "logged_out", "logged out"},
    {revoked, "revoked", "its credential, or its token's, was revoked"},
    {disconnected, "disconnected", "not connected"},
    {unplugged, "unplugged", "the sensor was unplugged"},
    {stream_ended, "stream_ended", "the stream ended"},
    {screen_locked, "screen_locked", "the screen is locked"},
    {no_desktop, "no_desktop", "no desktop session is open"},
    {machine_sleeps, "machine_sleeps", "the machine is going to sleep"},
    {logind_lost, "logind_lost", "logind can't be reached"},
    {watcher_lost, "watcher_lost", "the watcher process was killed"},
    {stopped, "stopped", "samepulse stopped"},
    {failed, "failed", "samepulse stopped on an error"},
});
static_assert(lists_each_in_order(kReasons, failed));

}  // namespace

std::string_view name(State state) {
  return std::array{"locked", "enrolling", "trusted", "doubt"}[static_cast<std::size_t>(state)];
}

std::string_view name(Opening opening) {
  return std::array{"password", "match", "vouching"}[static_cast<std::size_t>(opening)];
}

std::string_view code(Reason reason) {
  return kReasons[static_cast<std::size_t>(reason)].code;
}

std::string_view describe(Reason reason) {
  return kReasons[static_cast<std::size_t>(reason)].sentence;
}

}  // namespace samepulse::session
