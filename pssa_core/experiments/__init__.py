"""The experiments of Nozaki and Sakurai (2020), on any labelled posts."""
