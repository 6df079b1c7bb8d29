/* samepulse's camera: pictures of a face in, its pulse out. It is a library of its own,
 * libsamepulse-camera, and needs no other part of samepulse.
 *
 * Make a camera for each look, push its pictures, and hand its pulse to samepulse_push_token.
 *  - Times are seconds on the clock of the wearable's samples, from -1e11 to 1e11.
 *  - No function blocks, throws, reads a clock, or keeps a pointer that it was given.
 *  - One camera must not be called from two threads at once. Cameras share nothing.
 *  - A null camera refuses every request.
 *  - The options, the picture and the view grow at their ends, and enums gain values. The calls
 *    that take them tell the library their size, so a program needs no rebuild for a later one. */
#ifndef SAMEPULSE_CAMERA_H
#define SAMEPULSE_CAMERA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SAMEPULSE_NOEXCEPT noexcept
extern "C" {
#else
#define SAMEPULSE_NOEXCEPT
#endif

typedef struct samepulse_camera samepulse_camera;

/* A call that doesn't return SAMEPULSE_CAMERA_OK has changed nothing, unless memory ran out. */
typedef enum samepulse_camera_status {
  SAMEPULSE_CAMERA_OK,
  SAMEPULSE_CAMERA_INVALID_ARGUMENT,
  /* The look is over, and the camera takes no more pictures. */
  SAMEPULSE_CAMERA_OUT_OF_MEMORY,
  /* Some bytes are not a network's published weights, or a network was asked for without its own.
   */
  SAMEPULSE_CAMERA_BAD_WEIGHTS,
  /* The picture's format, rotation, range or matrix is unknown. */
  SAMEPULSE_CAMERA_BAD_FORMAT,
  /* A side is out of range, or a plane is null or has too few bytes. */
  SAMEPULSE_CAMERA_BAD_SIZE,
  SAMEPULSE_CAMERA_BAD_STRIDE,
  /* The picture's time is out of range, or no later than the last one's. */
  SAMEPULSE_CAMERA_BAD_TIME,
  /* The camera was finished. */
  SAMEPULSE_CAMERA_FINISHED
} samepulse_camera_status;

/* The ways to read a pulse from a face. The networks need their weights. */
enum {
  SAMEPULSE_EXTRACTOR_PBV = 1,
  SAMEPULSE_EXTRACTOR_POS = 2,
  SAMEPULSE_EXTRACTOR_ME_RPPG = 4,
  SAMEPULSE_EXTRACTOR_TN_RPPG = 8
};

typedef struct samepulse_bytes {
  const void* data;
  size_t size;
} samepulse_bytes;

/* All zero is the default. */
typedef struct samepulse_camera_options {
  /* Any of SAMEPULSE_EXTRACTOR_*, joined with |, or 0 for all that the weights allow. One runs
   * alone, but for ME-rPPG, which would let in relays. That one and any several are fused, always
   * with the skin's colours, which the view lists as PBV. */
  uint64_t extractors;
  /* The contents of the files that `samepulse models add` takes and stores, in any order. */
  const samepulse_bytes* weights;
  size_t weights_count;
} samepulse_camera_options;

/* Every sample has 8 bits. Colour planes have half the width and height, rounded up. */
enum {
  /* One plane, with these bytes for each pixel. Alpha is ignored. */
  SAMEPULSE_FORMAT_RGB = 1,
  SAMEPULSE_FORMAT_RGBA,
  SAMEPULSE_FORMAT_BGRA,
  /* Y, and a plane of Cb and Cr in turn. */
  SAMEPULSE_FORMAT_NV12,
  /* Y, and a plane of Cr and Cb in turn. */
  SAMEPULSE_FORMAT_NV21,
  /* Y, Cb and Cr. With the planes' pixel strides, this is also Android's YUV_420_888. */
  SAMEPULSE_FORMAT_I420
};

/* Of Y, Cb and Cr. Limited is Y from 16 to 235. RGB is always taken as full. */
enum { SAMEPULSE_RANGE_LIMITED, SAMEPULSE_RANGE_FULL };
enum { SAMEPULSE_MATRIX_BT601, SAMEPULSE_MATRIX_BT709, SAMEPULSE_MATRIX_BT2020 };

typedef struct samepulse_plane {
  const uint8_t* data;
  /* The bytes that may be read at `data`. The last row needs no padding. */
  size_t size;
  /* Bytes from one row to the next, or 0 for rows with no padding. */
  size_t stride;
  /* Bytes from one pixel to the next, or 0 for the format's own. I420's Cb and Cr may have 2. */
  size_t pixel_stride;
} samepulse_plane;

/* Start from all zero. */
typedef struct samepulse_picture {
  /* When it was taken. */
  double time_s;
  /* One of SAMEPULSE_FORMAT_*. */
  int32_t format;
  /* As stored, before the rotation: from 16 to 8192 pixels each. */
  int32_t width;
  int32_t height;
  /* The clockwise turn that stands it up: 0, 90, 180 or 270 degrees. */
  int32_t rotation;
  /* One of SAMEPULSE_RANGE_*, and one of SAMEPULSE_MATRIX_*. */
  int32_t range;
  int32_t matrix;
  samepulse_plane planes[3];
} samepulse_picture;

/* What the person should change. */
typedef enum samepulse_advice {
  SAMEPULSE_ADVICE_NONE,
  SAMEPULSE_ADVICE_NO_FACE,
  SAMEPULSE_ADVICE_TOO_SMALL,
  SAMEPULSE_ADVICE_TOO_DARK,
  SAMEPULSE_ADVICE_MOVING,
  SAMEPULSE_ADVICE_SEVERAL_FACES,
  SAMEPULSE_ADVICE_ANOTHER_FACE,
  SAMEPULSE_ADVICE_MISSING_PICTURES,
  /* All is well, but the pulse is held back until the face shows that it is alive. */
  SAMEPULSE_ADVICE_BLINK,
  /* Only samepulse_camera_explain gives it: the face never did. */
  SAMEPULSE_ADVICE_STILL_PICTURE
} samepulse_advice;

/* What the camera made of the latest picture. */
typedef struct samepulse_view {
  /* The face from forehead to chin, in pixels of the upright picture. It may reach beyond the
   * picture. All four are 0 when no face is held. */
  double left;
  double top;
  double width;
  double height;
  /* The time from which there may be a pulse, and so at which to begin a match. It is NaN until a
   * face is chosen for good, and then never changes. */
  double starts_s;
  /* From the first picture of a face to the time of its first sample. It never changes. */
  double warm_up_s;
  samepulse_advice advice;
  /* The SAMEPULSE_EXTRACTOR_* that are running. */
  uint32_t extractors;
} samepulse_view;

/* These three give text that is never freed. */
const char* samepulse_camera_status_text(samepulse_camera_status status) SAMEPULSE_NOEXCEPT;
/* A name that never changes, such as "too_dark". It is empty for no advice. */
const char* samepulse_advice_code(samepulse_advice advice) SAMEPULSE_NOEXCEPT;
/* The cause and what to change, in English. It is empty for no advice. */
const char* samepulse_advice_text(samepulse_advice advice) SAMEPULSE_NOEXCEPT;

/* What the inline functions below call, and what a binding from another language calls itself.
 * `size` is that of the caller's struct. Fields that it lacks are taken as zero, and any that the
 * library doesn't know must be zero. What it doesn't know of the view is zeroed. */
samepulse_camera_status samepulse_camera_create_sized(const samepulse_camera_options* options,
                                                      size_t size,
                                                      samepulse_camera** camera) SAMEPULSE_NOEXCEPT;
samepulse_camera_status samepulse_camera_push_sized(samepulse_camera* camera,
                                                    const samepulse_picture* picture,
                                                    size_t size) SAMEPULSE_NOEXCEPT;
void samepulse_camera_get_view_sized(const samepulse_camera* camera, samepulse_view* view,
                                     size_t size) SAMEPULSE_NOEXCEPT;

/* Makes a camera for one look at one face, or sets `*camera` to null. Null options are the
 * defaults. */
static inline samepulse_camera_status samepulse_camera_create(
    const samepulse_camera_options* options, samepulse_camera** camera) SAMEPULSE_NOEXCEPT {
  return samepulse_camera_create_sized(options, sizeof *options, camera);
}
/* Wipes the camera, and frees it. */
void samepulse_camera_destroy(samepulse_camera* camera) SAMEPULSE_NOEXCEPT;

/* Reads a picture, of 15 to 60 a second. Some take far longer than others, so queue those that come
 * meanwhile. It needs 256 kB of stack. */
static inline samepulse_camera_status samepulse_camera_push(
    samepulse_camera* camera, const samepulse_picture* picture) SAMEPULSE_NOEXCEPT {
  return samepulse_camera_push_sized(camera, picture, sizeof *picture);
}
/* No more pictures will come, so the pulse that the extractors still owe can be polled. */
samepulse_camera_status samepulse_camera_finish(samepulse_camera* camera) SAMEPULSE_NOEXCEPT;
/* Stops SAMEPULSE_EXTRACTOR_TN_RPPG or _ME_RPPG for good, on a phone that can't keep up. The pulse
 * goes on with no hole. A network that runs alone can't be stopped. */
samepulse_camera_status samepulse_camera_drop(samepulse_camera* camera,
                                              uint32_t extractor) SAMEPULSE_NOEXCEPT;

/* The values in one sample of the pulse, from 1 to 8: what the engine's `token.channels` must be.
 */
size_t samepulse_camera_channels(const samepulse_camera* camera) SAMEPULSE_NOEXCEPT;
/* Takes up to `most` of the oldest samples, as samepulse_push_token wants them, and gives their
 * number. They are upright, 30 a second, and come some seconds after their pictures. `values` has
 * room for `most` times the channels. NaN marks a channel with nothing to say. */
size_t samepulse_camera_poll(samepulse_camera* camera, double* times_s, double* values,
                             size_t most) SAMEPULSE_NOEXCEPT;
static inline void samepulse_camera_get_view(const samepulse_camera* camera,
                                             samepulse_view* view) SAMEPULSE_NOEXCEPT {
  samepulse_camera_get_view_sized(camera, view, sizeof *view);
}
/* What most kept the pulse from being read since `from_s`: the thing to say after a retry. */
samepulse_advice samepulse_camera_explain(const samepulse_camera* camera,
                                          double from_s) SAMEPULSE_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
