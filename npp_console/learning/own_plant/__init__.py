"""From a folder of a user's labelled runs to a plant folder with a trained model."""
