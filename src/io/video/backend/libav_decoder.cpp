extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}
#include <fmt/core.h>

#include <cstring>
#include <mutex>
#include <utility>

#include "io/input_error.hpp"
#include "io/owned.hpp"
#include "io/video/backend/module.hpp"

namespace samepulse::video {
namespace {

/// None of these containers can name another file or an address, as playlists do.
constexpr const char* kContainers = "mov,matroska,avi,yuv4mpegpipe";
constexpr std::int64_t kMaxPixels = std::int64_t{4096} * 3072;

std::string describe(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

camera::Picture::Orientation orientation_of(const AVStream& stream) {
  std::size_t size = 0;
  const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  std::array<std::int32_t, 9> matrix{};
  if (data == nullptr || size < sizeof matrix) return {};
  std::memcpy(matrix.data(), data, sizeof matrix);
  // It shows (x, y) at (m0·x + m3·y, m1·x + m4·y).
  if (std::llabs(matrix[1]) > std::llabs(matrix[0])) return {true, matrix[3] < 0, matrix[1] < 0};
  return {false, matrix[0] < 0, matrix[4] < 0};
}

bool is_planar_yuv(const AVPixFmtDescriptor& format) {
  return (format.flags & ~AV_PIX_FMT_FLAG_ALPHA) == AV_PIX_FMT_FLAG_PLANAR &&
         format.nb_components >= 3 && format.comp[2].plane == 2 && format.comp[0].shift == 0;
}

class LibavDecoder final : public Decoder {
 public:
  LibavDecoder(const std::filesystem::path& path, double start_s)
      : name_(path.string()), start_s_(start_s) {
    open_container(path);
    open_codec();
    if (!decode()) fail("the video stream has no pictures");
    origin_ = frame_->best_effort_timestamp;
    // Where seeking fails, decoding on gets there too.
    const double ticks = start_s / av_q2d(stream_->time_base) + static_cast<double>(origin_);
    held_ = start_s <= 0 || ticks > 1e18 ||
            av_seek_frame(container_.get(), stream_->index, static_cast<std::int64_t>(ticks),
                          AVSEEK_FLAG_BACKWARD) < 0;
    if (!held_) avcodec_flush_buffers(codec_.get());
  }

  std::optional<camera::Picture> next() override {
    while (std::exchange(held_, false) || decode()) {
      if (frame_->best_effort_timestamp == AV_NOPTS_VALUE) continue;
      const double time_s =
          (static_cast<double>(frame_->best_effort_timestamp) - static_cast<double>(origin_)) *
          av_q2d(stream_->time_base);
      if (last_s_ && time_s <= *last_s_) continue;
      last_s_ = time_s;
      if (time_s >= start_s_) return picture(time_s);
    }
    return std::nullopt;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw io::InputError(fmt::format("{}: {}", name_, cause));
  }

  [[noreturn]] void fail_damaged(int error) const {
    fail(fmt::format("the video is damaged or truncated after {:.1f} s: {}", last_s_.value_or(0),
                     describe(error)));
  }

  void open_container(const std::filesystem::path& path) {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", kContainers, 0);
    AVFormatContext* container = nullptr;
    // The prefix keeps a name such as "http://…" or "concat:…" a name.
    const std::string url = "file:" + path.string();
    const int error = avformat_open_input(&container, url.c_str(), nullptr, &options);
    av_dict_free(&options);
    container_.reset(container);
    if (error < 0) fail("not a whole MP4, MOV, WebM, Matroska, AVI or Y4M video");
    for (AVStream* stream : std::span(container->streams, container->nb_streams)) {
      const bool moving = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                          (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
      if (moving && stream_ == nullptr) {
        stream_ = stream;
      } else {
        stream->discard = AVDISCARD_ALL;
      }
    }
    if (stream_ == nullptr) fail("the file has no video stream");
    orientation_ = orientation_of(*stream_);
  }

  void open_codec() {
    const AVCodecParameters& parameters = *stream_->codecpar;
    if (std::int64_t{parameters.width} * parameters.height > kMaxPixels) {
      fail(fmt::format("its pictures of {}×{} are larger than the limit, 4K (4096×3072)",
                       parameters.width, parameters.height));
    }
    const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) {
      fail(fmt::format("no decoder for its codec, {}", avcodec_get_name(parameters.codec_id)));
    }
    codec_.reset(avcodec_alloc_context3(codec));
    if (!codec_ || !packet_ || !frame_ || !converted_) throw std::bad_alloc();
    int error = avcodec_parameters_to_context(codec_.get(), &parameters);
    // Decoders pad their pictures, and count the padding.
    codec_->max_pixels = kMaxPixels * 9 / 8;
    codec_->pkt_timebase = stream_->time_base;
    if (error >= 0) error = avcodec_open2(codec_.get(), codec, nullptr);
    if (error < 0) fail_damaged(error);
  }

  /// Fills `frame_`. False at the end.
  bool decode() {
    while (true) {
      const int status = avcodec_receive_frame(codec_.get(), frame_.get());
      if (status == AVERROR_EOF) return false;
      if (status == AVERROR(EAGAIN)) {
        feed();
        continue;
      }
      if (status < 0) fail_damaged(status);
      if (frame_->decode_error_flags != 0) fail_damaged(AVERROR_INVALIDDATA);
      return true;
    }
  }

  void feed() {
    av_packet_unref(packet_.get());
    int status = av_read_frame(container_.get(), packet_.get());
    if (status == AVERROR_EOF) {
      status = avcodec_send_packet(codec_.get(), nullptr);
    } else if (status >= 0 && packet_->stream_index == stream_->index && packet_->size > 0) {
      status = (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0
                   ? AVERROR_INVALIDDATA
                   : avcodec_send_packet(codec_.get(), packet_.get());
    }
    if (status < 0) fail_damaged(status);
  }

  /// For RGB, grey and packed pixels. Sixteen bits keep the conversion from adding noise.
  const AVFrame& convert_to_planar_yuv() {
    av_frame_unref(converted_.get());
    converted_->format = AV_PIX_FMT_YUV444P16;
    converted_->width = frame_->width;
    converted_->height = frame_->height;
    scaler_.reset(sws_getCachedContext(scaler_.release(), frame_->width, frame_->height,
                                       static_cast<AVPixelFormat>(frame_->format), frame_->width,
                                       frame_->height, AV_PIX_FMT_YUV444P16,
                                       SWS_POINT | SWS_FULL_CHR_H_INP, nullptr, nullptr, nullptr));
    if (!scaler_ || sws_scale_frame(scaler_.get(), converted_.get(), frame_.get()) < 0) {
      fail("its pixel format can't be converted");
    }
    return *converted_;
  }

  camera::Picture picture(double time_s) {
    const auto format_of = [](const AVFrame& frame) -> const AVPixFmtDescriptor& {
      return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    };
    const AVFrame& frame = is_planar_yuv(format_of(*frame_)) ? *frame_ : convert_to_planar_yuv();
    const AVPixFmtDescriptor& format = format_of(frame);

    camera::Picture result;
    result.time_s = time_s;
    const double aspect = av_q2d(av_guess_sample_aspect_ratio(nullptr, stream_, frame_.get()));
    result.width = frame.width * (aspect >= 0.25 && aspect <= 4 ? aspect : 1);
    result.height = frame.height;
    result.orientation = orientation_;
    if (orientation_.transposed) std::swap(result.width, result.height);
    for (std::size_t i = 0; i < result.planes.size(); ++i) {
      result.planes[i] = {frame.data[i], frame.linesize[i],
                          AV_CEIL_RSHIFT(frame.width, i > 0 ? format.log2_chroma_w : 0),
                          AV_CEIL_RSHIFT(frame.height, i > 0 ? format.log2_chroma_h : 0)};
    }
    result.bits = format.comp[0].depth;
    result.full_range = frame.color_range == AVCOL_RANGE_JPEG;
    if (frame.colorspace == AVCOL_SPC_BT709) {
      result.red_share = 0.2126F;
      result.blue_share = 0.0722F;
    } else if (frame.colorspace == AVCOL_SPC_BT2020_NCL) {
      result.red_share = 0.2627F;
      result.blue_share = 0.0593F;
    }
    return result;
  }

  std::string name_;
  double start_s_;
  io::Owned<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
  camera::Picture::Orientation orientation_;
  io::Owned<AVCodecContext, avcodec_free_context> codec_;
  io::Owned<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  io::Owned<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  io::Owned<AVFrame, av_frame_free> converted_{av_frame_alloc()};
  io::Owned<SwsContext, sws_freeContext> scaler_;
  /// The first picture's time stamp.
  std::int64_t origin_ = 0;
  std::optional<double> last_s_;
  /// `frame_` is decoded, but not yet given out.
  bool held_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_libav_decoder(const std::filesystem::path& path, double start_s) {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
  return std::make_unique<LibavDecoder>(path, start_s);
}

}  // namespace samepulse::video
