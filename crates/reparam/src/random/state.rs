//! Saving and restoring a generator.

use super::Generator;
use crate::Error;

/// The format that this release writes. Every later release reads it.
const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State {
    pub identity: u128,
    pub calls: u64,
    pub children: u64,
}

fn check_version(version: u32) -> Result<(), Error> {
    if version == VERSION {
        return Ok(());
    }
    Err(Error::State(format!("its format version is {version}, and this release reads {VERSION}")))
}

impl Generator {
    /// The whole state: the format version (4 bytes), the identity (16), and the counts of calls
    /// (8) and of children (8), each little-endian.
    ///
    /// ```
    /// let rng = reparam::Generator::new(1);
    /// assert_eq!(reparam::Generator::from_bytes(&rng.to_bytes())?, rng);
    /// # Ok::<(), reparam::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let State { identity, calls, children } = self.state();
        let (calls, children) = (calls.to_le_bytes(), children.to_le_bytes());
        [&VERSION.to_le_bytes()[..], &identity.to_le_bytes(), &calls, &children].concat()
    }

    /// Restores what [`to_bytes`](Self::to_bytes) of this or any earlier release wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let wrong_length = || Error::State(format!("it has {} bytes, not 36", bytes.len()));
        let (version, rest) = bytes.split_first_chunk().ok_or_else(wrong_length)?;
        check_version(u32::from_le_bytes(*version))?;
        let (identity, rest) = rest.split_first_chunk().ok_or_else(wrong_length)?;
        let (&[calls, children], []) = rest.as_chunks() else { return Err(wrong_length()) };
        let [calls, children] = [calls, children].map(u64::from_le_bytes);
        Ok(State { identity: u128::from_le_bytes(*identity), calls, children }.into())
    }
}

#[cfg(feature = "serde")]
mod with_serde {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::*;

    /// The identity is in 32-bit words, lowest first, which every format holds exactly.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Generator")]
    struct Saved {
        version: u32,
        identity: [u32; 4],
        calls: u64,
        children: u64,
    }

    impl Serialize for Generator {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let State { identity, calls, children } = self.state();
            let identity = [0, 32, 64, 96].map(|shift| (identity >> shift) as u32);
            Saved { version: VERSION, identity, calls, children }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Generator {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { version, identity, calls, children } = Saved::deserialize(deserializer)?;
            check_version(version).map_err(serde::de::Error::custom)?;
            let identity =
                identity.iter().rev().fold(0, |high, &word| high << 32 | u128::from(word));
            Ok(State { identity, calls, children }.into())
        }
    }
}
