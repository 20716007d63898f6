"""The boot test: a card image under QEMU, with its power cut at random. See docs/image.md."""
