// The look of the slides' PDF. It follows style.typ, and has the measures of slides.tex and slides.css.

#let em = 10pt
#let body-width = 144mm
#let body-height = 67mm
#let label-width = 2 * em

// Whatever is too tall is set wider and then shrunk.
#let fitted(height, body) = context {
  let natural = measure(body, width: body-width).height
  let factor = if natural > height { height / natural } else { 1 }
  let whole = block(width: body-width / factor, breakable: false, body)
  place(top + left, scale(factor * 100%, origin: top + left, reflow: true, whole))
}

#let later(hidden, body) = if hidden { hide(body) } else { body }

// A list may be set in several runs, so its labels have a fixed width.
#let labelled(label, entries) = for (position, entry) in entries.pos().enumerate() {
  let label = box(width: label-width - 0.5em, align(right, label(position)))
  block(spacing: 1.2em, grid(columns: (label-width, 1fr), text(fill: ink.accent, label), entry))
}
#let list(..entries) = labelled(_ => sym.bullet, entries)
#let enum(start: 1, numbering: n => [#n.], ..entries) = labelled(n => numbering(start + n), entries)

#let illustration(file, alt, caption) = block(width: 100%, spacing: 1.1em, layout(size => {
  set align(center)
  let natural = measure(image(file))
  let factor = calc.min(1, size.width / natural.width, 48mm / natural.height)
  image(file, alt: alt, width: factor * natural.width)
  block(above: 0.6em, text(size: 0.85em, caption))
}))

#let footnotes(..notes) = block(above: 1.2em, {
  set text(size: 0.8em)
  set par(spacing: 0.7em)
  line(length: 25%, stroke: 0.4pt + ink.rule)
  for (number, words) in notes.pos() { par[#super[#number] #words] }
})

#let title-slide(title, author, date, outline) = page(margin: (x: 8mm, y: 8mm), context {
  let body = {
    block(below: 1.2em, width: 100%, inset: (bottom: 1.2em), stroke: (bottom: 0.8pt + ink.accent), {
      set par(leading: 0.5em)
      text(font: gothic, size: 18pt, weight: "bold", fill: ink.accent, hyphenate: false, title)
    })
    if author + date != "" { block(below: 2em, width: 100%, author + h(1fr) + date) }
    text(size: 0.9em, fill: ink.quiet, outline)
  }
  let spare = calc.max(0pt, 74mm - measure(body, width: body-width).height)
  place(dy: 0.45 * spare, fitted(74mm, body))
})

// `body` gives the slide at each step. What has yet to appear keeps its room.
#let slide(title: [], above: none, part: "", footer: [], number: 1, steps: 1, body) = for step in range(1, steps + 1) {
  page({
    if above != none { place(dy: -13.5mm, fitted(2.4mm, text(size: 0.7em, fill: ink.quiet, above))) }
    place(dy: -10mm, fitted(5mm, heading(outlined: step == 1 and part.split("/").first() in ("", "1"), {
      text(size: 13pt, title)
      if part != "" { h(0.8em) + text(size: 8pt, weight: "regular", fill: ink.quiet, part) }
    })))
    place(dy: -4mm, line(length: 100%, stroke: 0.5pt + ink.accent))
    fitted(body-height, body(step))
    place(dy: body-height + 2mm, fitted(2.4mm, text(size: 0.6em, fill: ink.quiet, footer + h(1fr) + str(number))))
  })
}

#let deck(name: "", author: "", lang: "en", body) = {
  set document(title: name, author: if author == "" { () } else { author })
  set page(width: 160mm, height: 90mm, margin: (x: 8mm, top: 17mm, bottom: 6mm))
  show: typography.with(lang)
  set text(size: em)
  set par(justify: false, leading: if lang == "ja" { 0.8em } else { 0.65em }, spacing: 1.2em)
  body
}
