"""What every view is built from."""

from sidecite.desktop.shared.actions import make_action, tool_button
from sidecite.desktop.shared.context import Context, View
from sidecite.desktop.shared.dialogs import (
    Dialog,
    ask,
    choose_file,
    choose_files,
    choose_save_file,
    show_text,
)
from sidecite.desktop.shared.impressions import Impressions
from sidecite.desktop.shared.links import open_link
from sidecite.desktop.shared.runner import Job, Lane, Runner
from sidecite.desktop.shared.theme import Tone, colour, icon, is_dark, mix
from sidecite.desktop.shared.widgets import (
    Badge,
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    Label,
    literal,
    named,
    plain_tip,
    rule,
)

__all__ = [
    "Badge",
    "Banner",
    "Button",
    "Context",
    "Dialog",
    "ElidedLabel",
    "EmptyState",
    "Impressions",
    "Job",
    "Label",
    "Lane",
    "Runner",
    "Tone",
    "View",
    "ask",
    "choose_file",
    "choose_files",
    "choose_save_file",
    "colour",
    "icon",
    "is_dark",
    "literal",
    "make_action",
    "mix",
    "named",
    "open_link",
    "plain_tip",
    "rule",
    "show_text",
    "tool_button",
]
