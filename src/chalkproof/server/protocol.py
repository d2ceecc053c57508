"""The Language Server Protocol's messages, on standard input and output."""

import asyncio
import gc
import sys
from collections.abc import Sequence
from importlib.metadata import version
from time import monotonic

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from chalkproof.document import excerpt_of
from chalkproof.server.actions import Action, actions_in
from chalkproof.server.analysis import Analysis
from chalkproof.server.buffers import Buffer, Draft
from chalkproof.server.desk import Desk
from chalkproof.server.hover import hover_text
from chalkproof.server.marks import Mark
from chalkproof.server.symbols import definition_of

_WAIT_SECONDS = 5.0  # for verdicts that a request needs; after that it gets what there is
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook("jupyter-notebook")]
)
_QUICK_FIXES = types.CodeActionOptions([types.CodeActionKind.QuickFix])


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("chalkproof", version("chalkproof"), notebook_document_sync=_NOTEBOOKS)
        self._buffers: dict[str, Buffer] = {}
        self.desk = Desk(self._publish)
        self.desk.on_finish = self._refresh_hints
        for method, handler in (
            (types.INITIALIZE, _initialize),
            (types.SHUTDOWN, _shut_down),
            (types.TEXT_DOCUMENT_DID_OPEN, _open),
            (types.TEXT_DOCUMENT_DID_CHANGE, _change),
            (types.TEXT_DOCUMENT_DID_CLOSE, _close),
            (types.NOTEBOOK_DOCUMENT_DID_OPEN, _open_notebook),
            (types.NOTEBOOK_DOCUMENT_DID_CHANGE, _change_notebook),
            (types.NOTEBOOK_DOCUMENT_DID_CLOSE, _close_notebook),
            (types.TEXT_DOCUMENT_HOVER, _hover),
            (types.TEXT_DOCUMENT_INLAY_HINT, _inlay_hints),
            (types.TEXT_DOCUMENT_DEFINITION, _definition),
        ):
            self.feature(method)(handler)
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, _QUICK_FIXES)(_code_actions)

    def supports(self, feature: str) -> bool:
        found: object = self.client_capabilities
        for name in feature.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def add(self, item: types.TextDocumentItem) -> Buffer:
        codec, line_end = self.workspace.position_codec, "\r\n" if "\r\n" in item.text else "\n"
        buffer = Buffer(item.uri, item.version, item.text, item.language_id, codec, line_end)
        self._buffers[item.uri] = buffer
        return buffer

    def edit(
        self,
        name: types.VersionedTextDocumentIdentifier,
        changes: Sequence[types.TextDocumentContentChangeEvent],
    ) -> Buffer:
        for change in changes:
            self._buffers[name.uri] = self._buffers[name.uri].changed(change, name.version)
        return self._buffers[name.uri]

    def remove(self, uri: str) -> None:
        self._buffers.pop(uri, None)
        self.desk.close(uri)

    def put_notebook(self, uri: str) -> None:
        notebook = self.workspace.get_notebook_document(notebook_uri=uri)
        cells = [
            ("markdown" if cell.kind == types.NotebookCellKind.Markup else "code", buffer)
            for cell in (notebook.cells if notebook else ())
            if (buffer := self._buffers.get(cell.document))
        ]
        self.desk.put(Draft.of_notebook(uri, cells))

    def _publish(self, draft: Draft, marks: list[Mark]) -> None:
        for buffer in draft.buffers.values():
            found = [mark.diagnostic(buffer) for mark in marks if mark.uri == buffer.uri]
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(buffer.uri, found, buffer.version)
            )

    def _refresh_hints(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    async def judged(
        self, uri: str, place: types.Range | types.Position
    ) -> tuple[Analysis, Buffer, int, int] | None:
        """Once the formulas at that place are judged, in the text as it then stands."""
        ends = (place.start, place.end) if isinstance(place, types.Range) else (place, place)
        deadline = monotonic() + _WAIT_SECONDS
        while True:
            (analysis, is_coming), is_late = self.desk.holding(uri), monotonic() > deadline
            if analysis:
                buffer = analysis.draft.buffers[analysis.draft.cell_of(uri)]
                start, end = map(buffer.offset, ends)
                if is_late or analysis.has_judged(analysis.items_in(buffer, start, end)):
                    return analysis, buffer, start, end
            elif is_late or not is_coming:
                return None
            await asyncio.sleep(0.02)

    def code_action(self, action: Action, buffer: Buffer) -> types.CodeAction:
        edit = types.TextEdit(
            buffer.range(action.start, action.end), action.text.replace("\n", buffer.line_end)
        )
        whole = types.WorkspaceEdit({buffer.uri: [edit]})
        if self.supports("workspace.workspace_edit.document_changes"):
            # With its version, the editor refuses the edit once the text has moved on.
            name = types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version)
            whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(name, [edit])])
        answered = [action.mark.diagnostic(buffer)] if action.mark else None
        kind = types.CodeActionKind.QuickFix
        return types.CodeAction(action.title, kind, answered, action.is_preferred, edit=whole)


def _initialize(ls: Server, _: types.InitializeParams) -> None:
    # pygls also ends a line at a form feed or U+2028, and moves the edit's own range to match.
    vars(ls.workspace)["update_text_document"] = lambda *_: None


def _shut_down(ls: Server, _: None) -> None:
    ls.desk.workers.stop()


def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.desk.put(Draft.of_file(ls.add(params.text_document)))


def _change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.desk.put(Draft.of_file(ls.edit(params.text_document, params.content_changes)))


def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.remove(params.text_document.uri)


def _open_notebook(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.add(cell)
    ls.put_notebook(params.notebook_document.uri)


def _change_notebook(ls: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    if cells := params.change.cells:
        for closed in (cells.structure and cells.structure.did_close) or ():
            ls.remove(closed.uri)
            ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(closed.uri, []))
        for opened in (cells.structure and cells.structure.did_open) or ():
            ls.add(opened)
        for content in cells.text_content or ():
            ls.edit(content.document, content.changes)
        ls.put_notebook(params.notebook_document.uri)


def _close_notebook(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    ls.remove(params.notebook_document.uri)
    for cell in params.cell_text_documents:
        ls.remove(cell.uri)


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if found := await ls.judged(params.text_document.uri, params.position):
        analysis, buffer, offset, _ = found
        steps = analysis.steps_of(analysis.items_in(buffer, offset, offset))
        if around := [seen for seen in steps if seen.start <= offset <= seen.end]:
            text = types.MarkupContent(types.MarkupKind.Markdown, hover_text(around[-1]))
            return types.Hover(text, buffer.range(around[-1].start, around[-1].end))
    return None


async def _inlay_hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    if (found := await ls.judged(params.text_document.uri, params.range)) is None:
        return []
    analysis, buffer, start, end = found
    steps = analysis.steps_of(analysis.items_in(buffer, start, end))
    proved = {x.end: x.step.reason for x in steps if x.step.verdict == "proved"}
    return [
        types.InlayHint(buffer.position(at), "✓", tooltip=f"proved: {why}", padding_left=True)
        for at, why in proved.items()
        if start <= at <= end
    ]


async def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if (found := await ls.judged(params.text_document.uri, params.position)) is None:
        return None
    analysis, buffer, offset, _ = found
    item = definition_of(analysis, buffer, offset)
    if item is None or (excerpt := excerpt_of(item)) is None:
        return None
    source = excerpt.source
    if source.path == analysis.document.path:
        home = analysis.draft.buffers[source.cell]
    else:
        home = Buffer(source.path.absolute().as_uri(), 0, source.text, "", buffer.codec)
    return types.Location(home.uri, home.range(*excerpt.span(0, len(excerpt.text))))


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if (found := await ls.judged(params.text_document.uri, params.range)) is None:
        return []
    return [ls.code_action(action, found[1]) for action in actions_in(*found)]


def serve() -> None:
    server, output = Server(), sys.stdout.buffer
    sys.stdout = sys.stderr  # nothing else may write among the messages
    gc.freeze()
    gc.set_threshold(50_000, 1, 1)  # or the circles of old passes would lie for hundreds of edits
    try:
        server.start_io(stdout=output)
    finally:
        server.desk.workers.stop()
