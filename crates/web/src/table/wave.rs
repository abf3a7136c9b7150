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

#[test]
fn a_block_of_ima_adpcm_becomes_plain_samples() {
    // One block of 8 bytes: a first sample of 1000, and eight steps that change nothing.
    let format = [0x11, 1, 8000, 0, 7111, 0, 8, 4, 2, 9].map(u16::to_le_bytes).concat();
    let file =
        [b"RIFF\x30\0\0\0WAVEfmt \x14\0\0\0", &format[..], b"data\x08\0\0\0\xe8\x03\0\0\0\0\0\0"].concat();
    let plain = hound::WavReader::new(Cursor::new(expanded(&file).unwrap())).unwrap();
    assert_eq!(plain.into_samples().collect::<Result<Vec<i16>, _>>().unwrap(), [1000; 9]);
}
