#include "api/python/stream.hpp"

#include <limits>
#include <utility>

#include "core/signal/frame.hpp"
#include "io/input_error.hpp"
#include "io/models/model_set.hpp"

namespace samepulse::python {
namespace {

/// Far fewer than could bring more events than an engine keeps.
constexpr std::size_t kSamplesAtOnce = 512;

std::mutex turn_of_the_linked;

void check(samepulse_status status) {
  if (status == SAMEPULSE_OK) return;
  if (status == SAMEPULSE_OUT_OF_MEMORY) throw std::bad_alloc();
  throw io::InputError(samepulse_status_text(status));
}

struct Setup {
  samepulse_options options = samepulse_default_options();
  std::optional<std::string> guard_model;
  std::optional<std::string> match_model;
};

void declare_sensor(Keywords& form, const std::string& prefix, samepulse_sensor& sensor) {
  form.count(prefix + "channels", sensor.channels, {1, kMaxChannels});
  form.choice<samepulse_polarity, samepulse_polarity>(prefix + "polarity", sensor.polarity,
                                                      {{"auto", SAMEPULSE_POLARITY_AUTO},
                                                       {"up", SAMEPULSE_POLARITY_UP},
                                                       {"down", SAMEPULSE_POLARITY_DOWN}});
}

void declare(Keywords& form, Setup& setup) {
  samepulse_options& options = setup.options;
  declare_sensor(form, "", options.wearable);
  declare_sensor(form, "token_", options.token);
  const std::vector<std::pair<std::string, samepulse_security>> levels{
      {"convenient", SAMEPULSE_SECURITY_CONVENIENT},
      {"standard", SAMEPULSE_SECURITY_STANDARD},
      {"strict", SAMEPULSE_SECURITY_STRICT}};
  form.choice("security", options.security, levels);
  form.choice("guard_security", options.guard_security, levels);
  for (const auto& [name, channel] : {std::pair{"motion", SAMEPULSE_CHANNEL_MOTION},
                                      {"conductance", SAMEPULSE_CHANNEL_CONDUCTANCE},
                                      {"temperature", SAMEPULSE_CHANNEL_TEMPERATURE},
                                      {"on_skin", SAMEPULSE_CHANNEL_ON_SKIN}}) {
    bool is_there = false;
    form.flag(name, is_there);
    if (is_there) options.other_channels |= channel;
  }
  form.number("pauses_s", options.longest_pause_s, {0, kLongestPauseS});
  if (options.longest_pause_s > 0 && options.other_channels == 0)
    throw io::InputError("pauses_s needs other_channels, which go on during a pause");
  constexpr Keywords::Limits<double> kDuration{0.001, 1e11};
  form.number("enrol_within_s", options.enrol_within_s, kDuration);
  form.number("doubt_unrecognised_s", options.doubt_unrecognised_s, kDuration);
  form.number("lock_unrecognised_s", options.lock_unrecognised_s, kDuration);
  form.number("longest_session_s", options.longest_session_s, kDuration);
  std::size_t failures = 0;
  form.count("failures", failures, {0, std::numeric_limits<unsigned>::max()});
  options.failures = static_cast<unsigned>(failures);
  form.text("guard_model", setup.guard_model);
  form.text("match_model", setup.match_model);
}

/// Reads it as the commands do, for their messages and for XGBoost's JSON. Null without a path.
auto load_model(models::Job job, const std::optional<std::string>& path) {
  samepulse_model* model = nullptr;
  if (path) {
    const std::string bytes =
        to_safetensors(models::ModelFile(models::ModelSet(job, {}, path).only()));
    check(samepulse_create_model(bytes.data(), bytes.size(), &model, nullptr, 0));
  }
  return std::unique_ptr<samepulse_model, void (*)(samepulse_model*)>(model,
                                                                      samepulse_destroy_model);
}

}  // namespace

Stream::Turn::Turn(Stream& stream) : own(stream.mutex_) {
  if (stream.is_linked_) linked = std::unique_lock(turn_of_the_linked);
}

Stream::Stream(Given given) {
  auto setup = Keywords::fill<Setup>(std::move(given), declare);
  const auto guard_model = load_model(models::Job::guard, setup.guard_model);
  const auto match_model = load_model(models::Job::match, setup.match_model);
  setup.options.guard_model = guard_model.get();
  setup.options.match_model = match_model.get();
  token_channels_ = setup.options.token.channels;
  check(samepulse_create_wearer(&setup.options, &engine_));
}

void Stream::push(bool of_token, std::span<const double> times_s, std::span<const double> values) {
  const Turn turn(*this);
  settle(SAMEPULSE_OK);
  const std::size_t width = of_token ? token_channels_ : samepulse_sample_size(engine_);
  if (values.size() != times_s.size() * width) check(SAMEPULSE_INVALID_ARGUMENT);
  const auto give = of_token ? samepulse_push_token : samepulse_push;
  for (std::size_t first = 0; first < times_s.size(); first += kSamplesAtOnce) {
    settle(give(engine_, &times_s[first], &values[first * width],
                std::min(kSamplesAtOnce, times_s.size() - first)));
  }
}

std::vector<samepulse_event> Stream::take_events() {
  const Turn turn(*this);
  if (engine_ != nullptr) settle(SAMEPULSE_OK);
  return std::exchange(events_, {});
}

void Stream::link(Stream& other) {
  if (&other == this) throw io::InputError("an authenticator can't be linked to itself");
  const std::scoped_lock turns(mutex_, other.mutex_, turn_of_the_linked);
  check(samepulse_create_link(engine_, other.engine_, &links_.emplace_back()));
  is_linked_ = other.is_linked_ = true;
}

void Stream::close() {
  const std::scoped_lock turns(mutex_, turn_of_the_linked);
  for (samepulse_link* link : std::exchange(links_, {})) samepulse_destroy_link(link);
  samepulse_destroy(std::exchange(engine_, nullptr));
}

void Stream::settle(samepulse_status status) {
  if (engine_ == nullptr) throw io::InputError("the authenticator is closed");
  for (samepulse_event event; samepulse_poll(engine_, &event);) events_.push_back(event);
  check(status);
}

}  // namespace samepulse::python
