//! A threshold that needs the whole grid, with the filters that come before it.

use isles::{Choosing, Threshold};

#[derive(Clone, Copy)]
pub struct Filter {
    pub threshold: Threshold,
    pub smooth: f64,
    pub flatten: Option<u64>,
    pub window: Option<u64>,
}

impl Filter {
    pub fn choosing(self, dark: bool) -> Choosing {
        let choosing = Choosing::new(self.threshold).dark(dark).smooth(self.smooth);
        let choosing = self.flatten.into_iter().fold(choosing, Choosing::flatten);
        self.window.into_iter().fold(choosing, Choosing::window)
    }

    /// Whether one number parts the foreground from the rest.
    pub fn is_global(self) -> bool {
        !matches!(self.threshold, Threshold::Sauvola | Threshold::Band(..))
    }

    /// The filter for a grid that shows each value as `most` less that value.
    pub fn as_read(self, most: u64) -> Self {
        match self.threshold {
            Threshold::Value(shown) => Self {
                threshold: Threshold::Value((self.mirror(most) - shown).next_down()),
                ..self
            },
            _ => self,
        }
    }

    /// A threshold that was used on such a grid, as it would be typed.
    pub fn as_shown(self, used: f64, most: u64) -> f64 {
        match self.threshold {
            Threshold::Value(shown) => shown,
            _ if self.smooth > 0.0 => self.mirror(most) - used,
            _ => self.mirror(most) - used.floor() - 1.0,
        }
    }

    /// The sum of a filtered value as it is read and as it is shown. A flattened ground is 0 in both.
    fn mirror(self, most: u64) -> f64 {
        if self.flatten.is_some() { 0.0 } else { most as f64 }
    }
}
