#include <gtest/gtest.h>

#include "video/clips.hpp"

namespace samepulse::test {
namespace {

struct Case {
  std::string name;
  std::string filters;
  /// What `trouble` starts with, or for a readable clip its file's extension.
  std::string expected;
  std::string options = Clips::kLossless;
};

void PrintTo(const Case& given, std::ostream* out) {
  *out << given.filters;
}

std::string name_of(const testing::TestParamInfo<Case>& info) {
  return info.param.name;
}

class FaceVideo : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_SHARED("data/face/08.mp4"); }

  void expect_the_plain_clips_pulse(const std::string& clip) const {
    const Reading reading(clip);
    EXPECT_EQ(reading.trouble, "");
    EXPECT_GT(reading.frames.size(), 170);
    EXPECT_GT(reading.agreement_with(Reading(clips.of_faces("plain.mp4", "[a]null"))), 0.85);
  }

  Clips clips;
};

class Stored : public FaceVideo, public testing::WithParamInterface<Case> {};

TEST_P(Stored, GivesTheSamePulse) {
  const Case& given = GetParam();
  expect_the_plain_clips_pulse(
      clips.of_faces("clip" + given.expected, given.filters, given.options));
}

INSTANTIATE_TEST_SUITE_P(
    Video, Stored,
    testing::Values(
        Case{"At15Fps", "[a]fps=15", ".mp4"}, Case{"At60Fps", "[a]fps=60", ".mov"},
        Case{"WithDroppedFrames", "[a]select='lt(mod(n*n,11),9)*not(between(n,100,104))'", ".mkv",
             "-fps_mode vfr -c:v ffvhuff"},
        Case{"WithALateClock", "[a]null", ".mkv", "-output_ts_offset 100 -c:v ffvhuff"},
        Case{"InFullRange", "[a]format=yuv444p16,scale=out_range=pc,format=yuv444p10", ".mp4",
             "-color_range pc -c:v libx264 -preset ultrafast -qp 0"},
        Case{"InTenBits", "[a]format=yuv420p10", ".mp4"},
        Case{"InWebM", "[a]null", ".webm", "-c:v vp9 -lossless 1 -deadline realtime -cpu-used 8"},
        Case{"AsRgbInAvi", "[a]format=bgr24", ".avi", "-c:v rawvideo"},
        Case{"WithOblongPixels", "[a]scale=640:288,setsar=0.5", ".mp4"},
        Case{"WithAMovingFace", "[a]crop=240:240:'40+36*sin(2*t)':'24+20*sin(3*t)'", ".mp4"},
        Case{"WithTheFaceComingNear",
             "[a]scale=w='2*trunc(160+18*t)':h='2*trunc(144+16.2*t)':eval=frame,"
             "crop=320:288:'18*t':'16.2*t'",
             ".mp4"},
        Case{"WithTheFacePartlyOutside", "[a]pad=480:288,crop=320:288:'min(t*40,124)':0", ".mp4"},
        Case{"WithADarkMoment", "[a]drawbox=c=black:t=fill:enable='between(t,4,4.2)'", ".mp4"}),
    name_of);

TEST_F(FaceVideo, StandsUpInEveryTurn) {
  const Reading upright(clips.of_faces("0.mp4", "[a]null"));
  for (const auto& [degrees, filter] :
       {std::pair("90", "transpose=clock"), {"180", "hflip,vflip"}, {"270", "transpose=cclock"}}) {
    const std::string turned =
        clips.of_faces(degrees + std::string(".mov"), "[a]" + std::string(filter));
    const std::string tagged = clips.make(degrees + std::string(".mp4"), {turned},
                                          "-c copy -metadata:s:v rotate=" + std::string(degrees));
    EXPECT_GT(Reading(tagged).agreement_with(upright), 0.999) << degrees;
  }
}

TEST_F(FaceVideo, Reads4K) {
  const Reading reading(clips.of_faces(
      "4k.mp4", "[a]fps=15,scale=2400:2160:flags=neighbor,pad=3840:2160:720", Clips::kLossless, 3));
  EXPECT_EQ(reading.trouble, "");
  EXPECT_GT(reading.frames.size(), 80);
}

TEST_F(FaceVideo, StartsLateWithTheSameTimes) {
  const std::string clip =
      clips.of_faces("clip.mp4", "[a]null", "-crf 10 -preset veryfast -g 40", 14);
  const Reading late(clip, video::CameraMethod::pos, 10);
  ASSERT_FALSE(late.frames.empty());
  EXPECT_NEAR(late.frames.front().time_s, 6, 0.1);
  EXPECT_GT(late.agreement_with(Reading(clip)), 0.8);
  EXPECT_TRUE(Reading(clip, video::CameraMethod::pos, 100).frames.empty());
}

TEST_F(FaceVideo, LeavesAHoleWhileTheFaceIsGone) {
  const Reading reading(
      clips.of_faces("clip.mp4", "[a]drawbox=60:40:200:220:gray:fill:enable='between(t,3,4.5)'",
                     Clips::kLossless, 7));
  EXPECT_TRUE(reading.trouble.starts_with("no face")) << reading.trouble;
  EXPECT_GT(reading.frames_between(0, 3), 85);
  EXPECT_EQ(reading.frames_between(3, 4.5), 0);
  EXPECT_GT(reading.frames_between(4.5, 7), 65);
}

TEST_F(FaceVideo, LeavesAHoleWherePicturesAreMissing) {
  const Reading reading(
      clips.of_faces("clip.mkv", "[a]select='not(between(t,3,4))'", "-fps_mode vfr -c:v ffvhuff"));
  EXPECT_TRUE(reading.trouble.starts_with("pictures are missing")) << reading.trouble;
  EXPECT_EQ(reading.frames_between(3, 4), 0);
  EXPECT_GT(reading.frames.size(), 130);
}

TEST_F(FaceVideo, NeverGoesOnWithAFaceThatTookTheFirstOnesPlace) {
  const Reading reading(clips.of_faces("clip.mp4", "[a][b]overlay=enable='gt(t,3)'"));
  EXPECT_TRUE(reading.trouble.starts_with("several faces")) << reading.trouble;
  EXPECT_GT(reading.frames_between(0, 3), 85);
  EXPECT_EQ(reading.frames_between(3, 6), 0);
}

TEST_F(FaceVideo, NeverGoesOnWithAFaceThatSlidInFront) {
  const Reading reading(
      clips.of_faces("clip.mp4",
                     "[b]crop=170:240:80:20[head];[a]pad=480:288:color=gray[first];"
                     "[first][head]overlay='max(76,480-120*max(t-2,0))':30",
                     Clips::kLossless, 8));
  EXPECT_GT(reading.frames_between(0, 3.5), 100);
  EXPECT_EQ(reading.frames_between(5, 8), 0);
}

TEST_F(FaceVideo, KeepsToItsFaceWhenALargerOneJoinsAndStays) {
  const Reading reading(clips.of_faces(
      "clip.mp4",
      "[b]scale=400:360[large];[a]pad=720:360:color=gray,drawbox=0:0:320:288:gray:fill:"
      "enable='gt(t,5)'[first];[first][large]overlay=320:enable='gt(t,2.5)'",
      Clips::kLossless, 8));
  EXPECT_GT(reading.agreement_with(Reading(clips.of_faces("alone.mp4", "[a]null"))), 0.8);
  EXPECT_GT(reading.frames_between(0, 5), 140);
  EXPECT_EQ(reading.frames_between(5, 8), 0);
}

class Unfit : public FaceVideo, public testing::WithParamInterface<Case> {};

TEST_P(Unfit, GivesNoPulseAndSaysWhatToChange) {
  const Case& given = GetParam();
  const Reading reading(clips.of_faces("clip.mp4", given.filters, given.options));
  EXPECT_EQ(reading.frames.size(), 0);
  EXPECT_TRUE(reading.trouble.starts_with(given.expected)) << reading.trouble;
}

const std::string kStill = "[a]trim=end_frame=1,loop=-1:1,setpts=N/30/TB";
const std::string kShake = ",crop=280:256:'20+8*sin(7.5*t)+3*sin(19*t)':'16+6*sin(5*t)'";
const std::string kNoise = ",noise=alls=8:allf=t";
const std::string kLossy = "-preset veryfast -g 30";

INSTANTIATE_TEST_SUITE_P(
    Video, Unfit,
    testing::Values(
        Case{"NoFace", "[a]crop=320:60:0:228,scale=160:120", "no face"},
        Case{"TooSmall", "[a]scale=96:86,pad=320:240:100:70:gray", "face too small"},
        Case{"TooDark", "[a]lutyuv=y=16+(val-16)/12:u=128:v=128", "too dark"},
        Case{"Moving", "[a]pad=480:288:80,crop=320:288:'80+70*sin(9*t)':0", "moving too much"},
        Case{"TwoFaces", "[a][b]hstack,fps=30", "several faces"},
        Case{"Still", kStill, "still picture", kLossy},
        Case{"StillWithNoise", kStill + kNoise, "still picture", kLossy},
        Case{"StillWithShake", kStill + kShake, "still picture", kLossy},
        Case{"StillWithBoth", kStill + ",rotate=0.03*sin(6*t)" + kShake + kNoise, "still picture",
             kLossy},
        Case{"StillUnderAFlickeringLight",
             kStill + ",eq=brightness=0.01*sin(7*t):eval=frame" + kNoise, "still picture", kLossy}),
    name_of);

}  // namespace
}  // namespace samepulse::test
