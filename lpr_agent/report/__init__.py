"""What a race leaves behind: its report, video and recording."""
