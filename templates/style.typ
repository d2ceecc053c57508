// The look of the PDF.

#let ink = (
  accent: rgb("#1f3a5f"),
  quiet: rgb("#565d66"),
  rule: rgb("#c4c9d0"),
  proved: rgb("#1b7a43"),
  open: rgb("#a86400"),
  slip: rgb("#b3261e"),
)
#let latin = "New Computer Modern"
// Bold and italic Japanese are set in the gothic face, as is the custom.
#let serif = (latin, "Noto Serif JP", "New Computer Modern Math")
#let gothic = (latin, "Noto Sans JP", "New Computer Modern Math")

#let margins = (x: 24mm, top: 24mm, bottom: 27mm)
#let number-width = 3.1em
#let reason-width = 10.6em
#let reason-gap = 1em

#let badge(status, width: auto) = {
  let (sign, colour) = (
    proved: ($checkmark$, ink.proved),
    given: ($bullet$, ink.quiet),
    tested: ($tilde.op$, ink.open),
    conditional: (strong[!], ink.open),
    unchecked: ($compose$, ink.open),
    slip: (strong[?], ink.slip),
    refuted: ($bold(times)$, ink.slip),
    hint: ($triangle.stroked.small.r$, ink.quiet),
  ).at(status)
  box(width: width, align(center, text(fill: colour, sign)))
}

#let reasons(marks) = {
  set text(size: 0.8em, fill: ink.quiet, hyphenate: false, top-edge: 0.7em, bottom-edge: "baseline")
  set par(leading: 0.45em, spacing: 0.45em)
  for (status, reason) in marks {
    if status == "reason" { par(reason) }
    else { par(hanging-indent: 1.3em, badge(status, width: 0.9em) + h(0.4em) + reason) }
  }
}

// Pieces fill lines from the left. One that is wider than a whole line is shrunk to fit.
#let flow(pieces, width) = box(width: width, {
  let indent = 1.5em.to-absolute()
  let fitted = pieces.enumerate().map(((position, piece)) => {
    let room = if position == 0 { width } else { width - indent }
    let natural = measure(piece).width
    if natural <= room { return box(piece) }
    box(scale(room / natural * 100%, reflow: true, box(width: natural, piece)))
  })
  par(hanging-indent: indent, fitted.join(sym.zws))
})

#let blank(width) = box(width: width, height: 2.7em, baseline: 0.5em, stroke: (bottom: 0.4pt + ink.quiet))

// Each row of a chain, set to a width.
#let chain-lines(width, ..rows) = {
  let rows = rows.pos()
  let length(pieces) = pieces.map(piece => measure(piece).width).sum(default: 0pt)
  let full = width - number-width.to-absolute()
  let marked = rows.any(row => row.marks != ())
  let beside = full - if marked { (reason-width + reason-gap).to-absolute() } else { 0pt }
  let lefts = calc.max(..rows.map(row => length(row.left)))
  let rights = calc.max(..rows.map(row => length(row.right)))
  // A long left side gets a line of its own.
  let stacked = lefts + rights > beside and lefts > 0.3 * beside
  let indent = if stacked { 1.5em.to-absolute() } else { lefts }

  let line(number, sticky, body) = block(spacing: 0.85em, breakable: false, sticky: sticky, {
    box(width: number-width, if number != "" [(#number)])
    body
  })
  let set-row(position, row) = {
    set par(justify: false, leading: 0.7em)
    set text(top-edge: "bounds", bottom-edge: "bounds")
    let number = row.number
    if stacked and row.left != () {
      line(number, true, flow(row.left, full))
      number = ""
    }
    let widths = row.right.enumerate().map(((position, piece)) => {
      measure(piece).width + if position > 0 { 1.5em.to-absolute() } else { 0pt }
    })
    let fits = indent + calc.max(0pt, ..widths) <= beside
    // Neither end of a chain is left alone on a page, and a blank stays below the line that it follows from.
    let sticky = position + 1 < rows.len() and (position in (0, rows.len() - 2) or rows.at(position + 1).blank)
    line(number, sticky, {
      box(width: indent, if not stacked {
        let (pieces, arrows) = (row.left.map(box), int(row.at("linked", default: false)))
        pieces.slice(0, arrows).join() + h(indent - length(row.left)) + pieces.slice(arrows).join()
      })
      let room = if fits { beside } else { full } - indent
      let space = if row.blank { (blank(room - length(row.right) - 2em.to-absolute()),) }
      flow(row.right + space, room)
      if row.marks != () {
        if not fits { linebreak() + box(width: number-width + beside) }
        box(width: reason-gap) + box(width: reason-width - 0.1pt, reasons(row.marks))
      }
    })
  }
  rows.enumerate().map(((position, row)) => {
    if row.at("hidden", default: false) { hide(set-row(position, row)) } else { set-row(position, row) }
  })
}

#let chain(..rows) = block(above: 1.2em, below: 1.3em, layout(size => chain-lines(size.width, ..rows).join()))

#let lead(body) = block(sticky: true, width: 100%, par(body))

#let ruled(alignments, header, ..rows) = align(center, block(above: 1.4em, below: 1.4em, breakable: rows.pos().len() >= 10, {
  set par(justify: false)
  table(
    columns: alignments.len(),
    align: alignments,
    stroke: none,
    inset: (x: 0.6em, y: 0.68em),
    table.hline(stroke: 0.8pt),
    table.header(..header.map(strong), table.hline(stroke: 0.4pt)),
    ..rows.pos().flatten(),
    table.hline(stroke: 0.8pt),
  )
}))

#let aside(kind, body) = block(
  width: 100%,
  above: 1.3em,
  below: 1.3em,
  breakable: kind == "quote",
  inset: (left: 1em, y: 0.25em),
  stroke: (left: 1.2pt + if kind == "answer" { ink.slip } else { ink.rule }),
  {
    set par(justify: kind == "quote")
    body
  },
)

#let illustration(file, alt, caption) = block(width: 100%, above: 1.4em, below: 1.4em, breakable: false, layout(size => {
  set align(center)
  set par(justify: false)
  let natural = measure(image(file))
  let caption = text(size: 0.9em, caption)
  let room = size.height - measure(caption, width: size.width).height - 0.8em.to-absolute()
  let factor = calc.min(1, size.width / natural.width, calc.min(145mm, room) / natural.height)
  image(file, alt: alt, width: factor * natural.width)
  block(above: 0.8em, caption)
}))

// A figure that the rest of its page cannot hold is made smaller, if that is enough. Otherwise it
// goes to the top of the next page, and the text flows on.
#let floating(figure) = {
  block(above: 1.4em, below: 0pt, width: 100%, height: 0.01pt, metadata(none))
  context {
    let anchor = query(selector(metadata).before(here())).last().location()
    let room = page.height - margins.bottom - anchor.position().y
    let needed = measure(figure, width: page.width - 2 * margins.x).height
    if room < 0.65 * needed { place(top, float: true, figure) }
    else { block(above: 0pt, below: 1.4em, height: calc.min(needed + 0.1pt, room - 0.1pt), breakable: false, figure) }
  }
}

#let inset(file, alt) = context {
  let natural = measure(image(file))
  let side = 6em.to-absolute()
  box(image(file, alt: alt, width: side * (natural.width / calc.max(natural.width, natural.height))))
}

// The last blocks stay together, so that the last page never holds just a line.
#let ending(body) = block(above: 1.3em, layout(size => {
  block(width: 100%, breakable: measure(body, width: size.width).height > 85mm, body)
}))

#let divider = align(center, line(length: 30%, stroke: 0.4pt + ink.rule))

#let typography(lang, body) = {
  let japanese = lang == "ja"
  set text(font: serif, size: if japanese { 10pt } else { 10.5pt }, lang: lang)
  set par(justify: true, leading: if japanese { 0.95em } else { 0.65em }, spacing: if japanese { 1.45em } else { 1.15em })
  set list(indent: 0.8em, spacing: 0.9em)
  set enum(indent: 0.6em, spacing: 0.9em)
  show math.equation: set text(font: ("New Computer Modern Math", "Noto Serif JP"))
  show strong: set text(font: gothic)
  show emph: set text(font: gothic)
  show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans JP"))
  show raw.where(block: true): set par(justify: false)
  show raw.where(block: true): pad.with(left: 1em)
  // Lets a long word of code break, rather than run off the page.
  show raw: code => {
    show regex("\S{24}"): run => run + sym.zws
    code
  }
  show "--": set text(ligatures: false)
  show link: set text(fill: ink.accent)
  show heading: set text(font: gothic, fill: ink.accent, size: 10.5pt, hyphenate: false)
  show heading: set block(above: 1.7em, below: 0.95em)
  show heading.where(level: 1): set text(size: 13pt)
  body
}

#let handout(title: [], name: "", author: "", date: "", lang: "en", paper: "a4", body) = {
  set document(title: name, author: if author == "" { () } else { author })
  set page(
    paper: (a4: "a4", letter: "us-letter").at(paper),
    margin: margins,
    numbering: "1",
  )
  show: typography.with(lang)

  block(below: 1.8em, width: 100%, inset: (bottom: 1em), stroke: (bottom: 0.6pt + ink.accent), {
    set par(justify: false, leading: 0.5em)
    text(font: gothic, size: 19pt, weight: "bold", fill: ink.accent, title)
    if author + date != "" { block(above: 1.2em, width: 100%, author + h(1fr) + date) }
  })
  body
}
