//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA halves<>+0(SB)/8, $0x8040201008040201
DATA halves<>+8(SB)/4, $0x0f0f0f0f
GLOBL halves<>(SB), RODATA|NOPTR, $12

#define STATE DI
#define TEXTP SI
#define AT    AX
#define STOP  R8
#define SHORT R9

// Each of these is one of Clues.windows.
#define FIRSTS     R10
#define SECONDS    R11
#define NIBBLES    R12
#define SEPARATORS R13

#define BYTES Y0
#define HIGH  Y1

// SLIDE moves a window on by the members of a set in BYTES.
#define SLIDE(table, window) \
	VPSHUFB   BYTES, table, Y2; \
	VPAND     HIGH, Y2, Y2;     \
	VPCMPEQB  HIGH, Y2, Y2;     \
	VPMOVMSKB Y2, BX;           \
	SHRQ      $32, window;      \
	SHLQ      $32, BX;          \
	ORQ       BX, window

// REPEAT is a step of repeats. It rotates, since what comes round never reaches the upper half.
#define REPEAT(distance, mask) RORXQ $(64-distance), mask, BX; ANDQ BX, mask

#define PAIRS(out) \
	LEAQ (NIBBLES*4), out; \
	ANDQ NIBBLES, out;     \
	REPEAT(4, out);        \
	REPEAT(8, out)

#define TRIPLES(out) \
	LEAQ  (NIBBLES)(NIBBLES*1), out; \
	ANDNQ NIBBLES, out, out;         \
	REPEAT(3, out);                  \
	REPEAT(6, out);                  \
	REPEAT(12, out)

#define QUADS(out) \
	LEAQ (FIRSTS)(FIRSTS*1), out; \
	ANDQ SECONDS, out;            \
	REPEAT(4, out);               \
	REPEAT(8, out)

#define STORE_FOUND(mask, clue) SHRQ $32, mask; BZHIL STOP, mask, mask; MOVL mask, (Clues_found+4*clue)(STATE)

// func cluesVector(c *Clues, tables *[clueSets][16]byte, text *byte, size int)
TEXT ·cluesVector(SB), NOSPLIT, $0-32
	VPBROADCASTQ halves<>+0(SB), Y3
	VPBROADCASTD halves<>+8(SB), Y4

	MOVQ           c+0(FP), STATE
	MOVQ           tables+8(FP), BX
	MOVQ           text+16(FP), TEXTP
	MOVQ           size+24(FP), STOP
	VBROADCASTI128 (16*const_quadFirst)(BX), Y5
	VBROADCASTI128 (16*const_quadSecond)(BX), Y6
	VBROADCASTI128 (16*const_highNibble)(BX), Y7
	VBROADCASTI128 (16*const_separator)(BX), Y8
	MOVQ           Clues_next(STATE), AT
	MOVQ           (Clues_windows+8*const_quadFirst)(STATE), FIRSTS
	MOVQ           (Clues_windows+8*const_quadSecond)(STATE), SECONDS
	MOVQ           (Clues_windows+8*const_highNibble)(STATE), NIBBLES
	MOVQ           (Clues_windows+8*const_separator)(STATE), SEPARATORS
	MOVQ           Clues_short(STATE), SHORT

	// Near the end of a page, only blocks that lie wholly in the text are safe to read.
	LEAQ    -1(TEXTP)(STOP*1), BX
	LEAQ    (1-const_blockSize)(STOP), CX
	ANDL    $4095, BX
	CMPL    BX, $(4096-const_blockSize)
	CMOVQGE CX, STOP
	CMPQ    AT, STOP
	JGE     done

	PCALIGN $32

block:
	VMOVDQU (TEXTP)(AT*1), BYTES
	VPSRLW  $4, BYTES, HIGH
	VPAND   Y4, HIGH, HIGH
	VPSHUFB HIGH, Y3, HIGH
	SLIDE(Y5, FIRSTS)
	SLIDE(Y6, SECONDS)
	SLIDE(Y7, NIBBLES)
	SLIDE(Y8, SEPARATORS)

	// R14 marks the ends of tokens, and CX gets a bit for each: is there a separator in the five bytes before?
	LEAQ    (SEPARATORS)(SEPARATORS*1), CX
	ANDNQ   SEPARATORS, CX, R14
	ORQ     SEPARATORS, CX
	LEAQ    (CX*4), BX
	ORQ     BX, CX
	SHRQ    $30, CX
	SHRQ    $32, R14
	PEXTQ   R14, CX, CX
	POPCNTQ R14, DX
	SHLQ    $5, CX
	ORQ     SHORT, CX
	SHRXQ   DX, CX, SHORT
	RORXQ   $1, CX, BX
	ANDQ    BX, CX
	RORXQ   $2, CX, BX
	ANDQ    BX, CX
	RORXQ   $2, CX, BX
	ANDQ    BX, CX

	QUADS(DX)
	PAIRS(R15)
	ORQ  R15, DX
	TRIPLES(R15)
	ORQ  R15, DX
	SHRQ $32, DX
	ADDQ $const_blockSize, AT
	ORQ  CX, DX
	JNZ  found
	CMPQ AT, STOP
	JLT  block

done:
	MOVQ AT, Clues_next(STATE)
	MOVQ FIRSTS, (Clues_windows+8*const_quadFirst)(STATE)
	MOVQ SECONDS, (Clues_windows+8*const_quadSecond)(STATE)
	MOVQ NIBBLES, (Clues_windows+8*const_highNibble)(STATE)
	MOVQ SEPARATORS, (Clues_windows+8*const_separator)(STATE)
	MOVQ SHORT, Clues_short(STATE)
	VZEROUPPER
	RET

found:
	// STOP becomes how many of the block's bytes are the text's.
	MOVQ    size+24(FP), STOP
	SUBQ    AT, STOP
	XORL    BX, BX
	TESTQ   STOP, STOP
	CMOVQGT BX, STOP
	ADDQ    $const_blockSize, STOP
	PDEPQ   R14, CX, CX
	SHLQ    $32, CX
	STORE_FOUND(CX, 3)
	STORE_FOUND(R15, 2)
	PAIRS(R15)
	STORE_FOUND(R15, 1)
	QUADS(DX)
	STORE_FOUND(DX, 0)
	JMP     done
