//! Compressed WAV files, which were common in the nineties and which no browser plays.

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use symphonia::core::audio::SampleBuffer;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::formats::WavReader;

/// The same sound as plain samples, if it is in ADPCM.
pub fn expanded(bytes: &[u8]) -> Option<Vec<u8>> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes.to_vec())), Default::default());
    let mut reader = WavReader::try_new(source, &Default::default()).ok()?;
    let track = reader.default_track()?.codec_params.clone();
    let mut decoder = symphonia::default::get_codecs().make(&track, &Default::default()).ok()?;
    let (channels, sample_rate, mut file) =
        (track.channels?.count() as u16, track.sample_rate?, Cursor::new(Vec::new()));
    let mut writer = WavWriter::new(
        &mut file,
        WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int },
    )
    .ok()?;
    while let Ok(packet) = reader.next_packet()
        && let Ok(decoded) = decoder.decode(&packet)
    {
        let mut samples = SampleBuffer::<i16>::new(decoded.capacity() as u64, *decoded.spec());
        samples.copy_interleaved_ref(decoded);
        samples.samples().iter().try_for_each(|&sample| writer.write_sample(sample)).ok()?;
    }
    writer.finalize().ok()?;
    Some(file.into_inner())
}
