"""What each transform does to one image, be it a PIL image or a tensor."""
