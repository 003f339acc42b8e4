"""Dresses Qt's ordinary widgets in a theme."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from npp_console.ui.theme import Theme

_Role = QPalette.ColorRole


def prepare_application(application: QApplication) -> None:
    """Fusion is the one style that follows a palette on every system."""
    application.setStyle("Fusion")


def apply_theme(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    # Replacing one style sheet by another takes Qt twice as long as starting from none.
    application.setStyleSheet("")
    application.setPalette(_palette(theme))
    application.setStyleSheet(_style_sheet(theme))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.raised), QColor(theme.surface))
    for colour, roles in (
        (theme.surface, (_Role.Window, _Role.Base, _Role.ToolTipBase)),
        (theme.raised, (_Role.Button, _Role.AlternateBase)),
        (theme.text, (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)),
        (theme.muted, (_Role.PlaceholderText,)),
        (theme.accent.fill, (_Role.Highlight, _Role.Accent)),
        (theme.accent.on_fill, (_Role.HighlightedText,)),
        (theme.accent.ink, (_Role.Link,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.disabled))
    return palette


def _style_sheet(theme: Theme) -> str:
    accent = theme.accent
    return f"""
    QMainWindow, QMenuBar, QMainWindow::separator {{ background: {theme.window}; }}
    QMainWindow::separator {{ width: 6px; height: 6px; }}
    QMainWindow::separator:hover {{ background: {theme.border}; }}
    QMenuBar {{ padding: 2px 4px; }}
    QMenuBar::item {{ padding: 3px 9px; background: transparent; border-radius: 3px; }}
    QMenuBar::item:selected {{ background: {theme.surface}; }}
    QToolTip {{ background: {theme.surface}; color: {theme.text};
        border: 1px solid {theme.border}; padding: 4px; }}

    QLabel[role="muted"], QLabel[role="caption"] {{ color: {theme.muted}; }}
    QLabel[role="problem"] {{ color: {theme.danger.ink}; }}
    QLabel[role="caveat"] {{ background: {theme.caution.wash}; padding: 6px;
        border-left: 3px solid {theme.caution.fill}; }}
    QFrame[role="notice"] {{ background: {accent.wash}; border-radius: 4px; }}

    QDockWidget > QWidget {{ background: {theme.surface}; }}
    QTabBar {{ qproperty-drawBase: 0; }}
    QTabBar::tab {{ background: transparent; color: {theme.muted}; padding: 5px 12px;
        border: none; border-top: 2px solid transparent; }}
    QTabBar::tab:hover {{ color: {theme.text}; }}
    QTabBar::tab:selected {{ background: {theme.surface}; color: {theme.text};
        border-top-color: {theme.neutral}; }}

    QPushButton, QToolButton {{ background: {theme.raised}; border: 1px solid {theme.border};
        border-radius: 4px; padding: 4px 12px; }}
    QToolButton {{ padding: 3px 6px; }}
    QToolButton[autoRaise="true"] {{ background: transparent; border-color: transparent; }}
    QToolButton::menu-indicator {{ image: none; }}
    QPushButton:hover, QToolButton:hover {{ border-color: {theme.neutral}; }}
    QPushButton:focus, QToolButton:focus, QLineEdit:focus {{ border-color: {accent.ink}; }}
    QPushButton:pressed, QToolButton:pressed, QPushButton:checked, QToolButton:checked {{
        background: {accent.wash}; border-color: {accent.ink}; }}
    QPushButton[primary="true"]:enabled {{ background: {accent.fill}; color: {accent.on_fill};
        border-color: {accent.fill}; }}
    QPushButton:disabled {{ color: {theme.disabled}; border-color: {theme.grid}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QLineEdit {{ border: 1px solid {theme.border}; border-radius: 4px; padding: 3px 5px; }}
    QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0; }}

    QDockWidget QAbstractScrollArea {{ border: none; }}
    QAbstractItemView {{ selection-background-color: {accent.wash};
        selection-color: {theme.text}; gridline-color: {theme.grid}; }}
    SampleList::item, KeySheet QTreeView::item {{ padding: 2px 4px; }}
    QHeaderView::section {{ background: {theme.surface}; color: {theme.muted}; border: none;
        border-bottom: 1px solid {theme.border}; padding: 3px 6px; }}
    QScrollBar {{ background: {theme.surface}; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {theme.border}; border-radius: 3px; margin: 2px; }}
    QScrollBar::handle:vertical {{ min-height: 28px; }}
    QScrollBar::handle:horizontal {{ min-width: 28px; }}
    QScrollBar::handle:hover {{ background: {theme.neutral}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """
