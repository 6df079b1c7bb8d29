// Plays a phone app's part: it reads a face's pulse from the camera's pictures, and unlocks a ring.
// Usage: phone FACE.y4m RING.csv [WEIGHTS...], with a video in 4:2:0 and lines of `time,value`.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <samepulse/camera.hpp>
#include <samepulse/samepulse.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace {

/// Stands in for the phone's camera.
class Video {
 public:
  explicit Video(const char* path) : file_(path, std::ios::binary) {
    std::string header;
    std::getline(file_, header);
    std::istringstream words(header);
    char tag = 0;
    words.ignore(10, ' ') >> tag >> width_ >> tag >> height_ >> tag >> pictures_ >> tag >> seconds_;
    if (!words) file_.setstate(std::ios::failbit);
  }

  /// Valid until the next call.
  std::optional<samepulse_picture> next() {
    const std::size_t luma = std::size_t{width_} * height_;
    const std::size_t chroma = ((width_ + 1UL) / 2) * ((height_ + 1UL) / 2);
    bytes_.resize(luma + 2 * chroma);
    if (!file_.ignore(80, '\n').read(reinterpret_cast<char*>(bytes_.data()), std::ssize(bytes_)))
      return std::nullopt;

    samepulse_picture picture{};
    picture.time_s = count_++ * seconds_ / pictures_;
    picture.format = SAMEPULSE_FORMAT_I420;
    picture.width = width_;
    picture.height = height_;
    // A phone's rows are padded, and its sensor lies on its side: give the strides and `rotation`.
    picture.planes[0] = {bytes_.data(), luma, 0, 0};
    picture.planes[1] = {bytes_.data() + luma, chroma, 0, 0};
    picture.planes[2] = {bytes_.data() + luma + chroma, chroma, 0, 0};
    return picture;
  }

 private:
  std::ifstream file_;
  std::uint16_t width_ = 0;
  std::uint16_t height_ = 0;
  double pictures_ = 0;
  double seconds_ = 0;
  int count_ = 0;
  std::vector<std::uint8_t> bytes_;
};

/// Stands in for the ring's link: it passes on the samples up to the first after `now_s`.
void receive(std::istream& ring, double now_s, double& time_s, samepulse::Wearer& wearer) {
  for (std::string line; time_s <= now_s && std::getline(ring, line);) {
    double value = 0;
    char comma = 0;
    if (std::istringstream(line) >> time_s >> comma >> value) wearer.push(time_s, value);
  }
}

/// Prints the match's result, if it has one, and gives the exit code.
std::optional<int> conclude(const samepulse::Camera& camera, samepulse::Wearer& wearer) {
  const auto event = wearer.poll();
  if (!event) return std::nullopt;
  std::printf("%5.1f s  match: %s\n", event->time_s, event->text);
  if (event->decision != SAMEPULSE_RETRY) return event->decision == SAMEPULSE_ACCEPT ? 0 : 1;
  std::puts(samepulse_advice_text(camera.explain(0)));
  return 3;
}

int fail(const char* cause) {
  std::fprintf(stderr, "%s\n", cause);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return fail("usage: phone FACE.y4m RING.csv [WEIGHTS...]");
  std::vector<std::string> files;
  for (const char* path : std::span(argv, argc).subspan(3)) {
    std::ifstream file(path, std::ios::binary);
    files.emplace_back(std::istreambuf_iterator(file), std::istreambuf_iterator<char>());
  }
  std::vector<samepulse_bytes> weights;
  weights.reserve(files.size());
  for (const std::string& file : files) weights.push_back({file.data(), file.size()});
  samepulse::Camera camera(weights);
  if (!camera) return fail(samepulse_camera_status_text(camera.status()));

  samepulse::Options options;
  options.token = {camera.channels(), SAMEPULSE_POLARITY_UP};
  samepulse::Wearer wearer(options);
  if (!wearer) return fail(samepulse_status_text(wearer.status()));
  const auto pass_pulse = [&] {
    while (const auto sample = camera.poll())
      wearer.push_token(sample->times_s(), sample->values());
  };

  Video video(argv[1]);
  std::ifstream ring(argv[2]);
  double ring_s = 0;
  std::optional<double> begin_s;
  bool begun = false;
  samepulse::Advice shown = SAMEPULSE_ADVICE_NONE;
  while (const auto picture = video.next()) {
    const double now_s = picture->time_s;
    if (const auto status = camera.push(*picture))
      return fail(samepulse_camera_status_text(status));
    const samepulse::View view = camera.view();
    if (view.advice != shown && view.advice != SAMEPULSE_ADVICE_NONE)
      std::printf("%5.1f s  %s\n", now_s, samepulse_advice_text(view.advice));
    shown = view.advice;
    if (!begin_s && view.width > 0) {
      std::printf("%5.1f s  a face, %.0f pixels wide\n", now_s, view.width);
      begin_s = now_s + view.warm_up_s;
    }
    if (!begun && begin_s && now_s >= *begin_s) begun = wearer.begin_match(now_s) == SAMEPULSE_OK;
    pass_pulse();
    receive(ring, now_s, ring_s, wearer);
    wearer.advance(now_s);
    if (const auto code = conclude(camera, wearer)) return *code;
  }

  camera.finish();
  pass_pulse();
  wearer.end_token();
  if (const auto code = conclude(camera, wearer)) return *code;
  return fail(samepulse_advice_text(camera.explain(0)));
}
