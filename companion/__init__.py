"""A webcam referee for Horse Show and three Bella Sara card games."""
