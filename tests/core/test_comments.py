"""Which comment goes where, and how Doxygen is taken apart."""

from cudnngen import ir


def summaries(items):
    return {each.name: each.doc and each.doc.paragraphs[0].text for each in items}


def test_headings_belong_to_no_one(read):
    api = read("""
        /* Set-up */
        int open_it(void);
        int close_it(void);

        /* ===== Drawing ===== */
        int draw(void);

        /** @name Shapes */
        int circle(void);

        /* Far above */

        int alone(void);

        /* Its own. */
        int own(void);
        /* Also
           its own. */
        int next(void);

        // Two lines
        // of it.
        #define LINES 2
    """)
    found = {name: text for name, text in summaries(api.declarations).items() if text}
    assert found == {
        "own": "Its own.",
        "next": "Also its own.",
        "LINES": "Two lines of it.",
    }


def test_a_trailing_comment_stays_on_its_line(read):
    api = read("enum e {\n A, /* Of A. */\n B,\n /** Of C. */\n C,\n D ///< Of D.\n};")
    assert summaries(api.enumerators) == {
        "A": "Of A.",
        "B": None,
        "C": "Of C.",
        "D": "Of D.",
    }


def test_comments_beside_parameters(read):
    api = read("int f(int n, /* Rows. */\n int m); /* Columns. */")
    described = (ir.ParameterDoc("n", "Rows."), ir.ParameterDoc("m", "Columns."))
    assert api.by_name["f"].doc == ir.Doc(parameters=described)


def test_doxygen(read):
    api = read(r"""
        /**
         * @brief Copies @p from.
         *
         * Mail a@b.org about it.
         * @code
         * copy(&a,
         *      b);
         * @endcode
         * @param[in,out] to   Where it
         *                     goes.
         * \param from What goes.
         * @param gone Not a parameter.
         * @retval 0 It went.
         * @return A status.
         * @note Slowly.
         * @see move, swap()
         * @since 1.2
         * @deprecated Use move.
         */
        /* A plain remark. */
        int copy(int *to, int from);
    """)
    assert api.by_name["copy"].doc == ir.Doc(
        paragraphs=(
            ir.Paragraph("Copies from."),
            ir.Paragraph("Mail a@b.org about it."),
            ir.Paragraph("copy(&a,\n     b);", verbatim=True),
            ir.Paragraph("Note: Slowly."),
        ),
        parameters=(
            ir.ParameterDoc("to", "Where it goes.", "in,out"),
            ir.ParameterDoc("from", "What goes."),
        ),
        returns=(ir.ReturnDoc("It went.", "0"), ir.ReturnDoc("A status.")),
        see=("move", "swap"),
        since="1.2",
        deprecated="Use move.",
    )
    assert api.by_name["copy"].deprecated is None


def test_markup_within_sentences(read):
    (function,) = read(r"""
        /**
         * Fills \p *row (\p width cells, as <tt>row[0]</tt> says) like \p
         * other, unless \link #Mode FAST \endlink is set in ::Mode or ns::Mode.
         *
         * \param row - The cells
         * \return ::OK
         * \note_blocking
         *
         * \sa
         * \ref ::fill(int *row) "fill (C++)", ::drain
         */
        int fill(int *row);
    """).functions
    assert [each.text for each in function.doc.paragraphs] == [
        "Fills *row (width cells, as row[0] says) like other, "
        "unless FAST is set in Mode or ns::Mode."
    ]
    assert [each.text for each in function.doc.parameters] == ["The cells"]
    assert [each.text for each in function.doc.returns] == ["OK"]
    assert function.doc.see == ("fill (C++), drain",)
