//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA constants<>+0(SB)/4, $const_foldQuad
DATA constants<>+4(SB)/4, $const_wordMultiplier
DATA constants<>+8(SB)/2, $const_maskLowMultiplier
DATA constants<>+10(SB)/2, $const_maskHighMultiplier
DATA constants<>+12(SB)/4, $0x07070707
DATA constants<>+16(SB)/8, $0x8040201008040201
DATA constants<>+24(SB)/4, $0x0f0f0f0f
GLOBL constants<>(SB), RODATA|NOPTR, $28

#define TEXTP SI
#define AT    AX
#define WORDS DI
#define LIMIT R8
#define STOP  R9
#define SLOTS R10
#define FOUND R11
#define DENSE R13
#define OUT   R14
#define WIDE  R15

#define WIDE_MUL   0(SP)
#define WIDE_SHIFT 4(SP)
#define STORED     8(SP)

// SLOTS points further up the stack, to the places of a block's words. It takes turns between two such sets:
// the next block's places are stored while this one's are used, since a load so soon after its store would stall.
#define SPARSE_SLOT 0
#define DENSE_SLOT  32
#define OTHER_SLOTS 64
#define WIDE_SLOT   128

#define FOLD        Y15
#define WORD_MUL    Y14
#define MASK_MUL    Y13
#define SEVENS      Y12
#define BITS        Y11
#define NIBBLE      Y10
#define WORD_SHIFT  Y9
#define FIRST_LOW   Y8
#define FIRST_HIGH  Y7
#define SECOND_LOW  Y6
#define SECOND_HIGH Y5

#define LANE(words, slot, reg) MOVL (slot)(SLOTS), BX; VPBROADCASTD (words)(BX*4), reg
#define BLEND(words, slot, bit, reg) LANE(words, slot, Y4); VPBLENDD $bit, Y4, reg, reg

// STORE_PLACES and LOAD_WORDS are table.word for eight quads.
#define STORE_PLACES(quads, shift, slot) \
	VPMULLD WORD_MUL, quads, Y4; \
	VPSRLVD shift, Y4, Y4;       \
	VMOVDQA Y4, (slot)(SLOTS)

// The jump is to the macro's end: over VPOR and the three instructions of STORE_PLACES.
#define STORE_NARROW(at) \
	VPOR  (TEXTP)(at*1), FOLD, Y4;             \
	STORE_PLACES(Y4, WORD_SHIFT, SPARSE_SLOT); \
	TESTL DENSE, DENSE;                        \
	JZ    5(PC);                               \
	VPOR  2(TEXTP)(at*1), FOLD, Y4;            \
	STORE_PLACES(Y4, WORD_SHIFT, DENSE_SLOT)

// Plain loads beat a gather, by far on some processors.
#define LOAD_WORDS(words, slot, out) \
	LANE(words, slot, out);         \
	BLEND(words, slot+4, 2, out);   \
	BLEND(words, slot+8, 4, out);   \
	BLEND(words, slot+12, 8, out);  \
	BLEND(words, slot+16, 16, out); \
	BLEND(words, slot+20, 32, out); \
	BLEND(words, slot+24, 64, out); \
	BLEND(words, slot+28, 128, out)

// TEST_MASK sets a bit of out for each quad whose mask is in its word. It uses the quads up.
#define TEST_MASK(quads, words, out) \
	VPMADDWD  MASK_MUL, quads, quads;         \
	VPAND     SEVENS, quads, quads;           \
	VPSHUFB   quads, BITS, quads;             \
	VPAND     words, quads, Y4;               \
	VPCMPEQD  Y4, quads, quads;               \
	VPMOVMSKB quads, out

// CLASSES looks up each byte's classes in pairFlags.
#define CLASSES(bytes, low, high, out) \
	VPSRLW  $4, bytes, Y4;      \
	VPAND   NIBBLE, Y4, Y4;     \
	VPAND   NIBBLE, bytes, out; \
	VPSHUFB Y4, high, Y4;       \
	VPSHUFB out, low, out;      \
	VPAND   Y4, out, out

// func sweepVector(f *filter, flags *pairFlags, text *byte, size, from int, out *Block, room int) (found uint, next int)
TEXT ·sweepVector(SB), NOSPLIT, $368-72
	// Globals come first: in a shared object, reaching one overwrites R15.
	VPBROADCASTD constants<>+0(SB), FOLD
	VPBROADCASTD constants<>+4(SB), WORD_MUL
	VPBROADCASTD constants<>+8(SB), MASK_MUL
	VPBROADCASTD constants<>+12(SB), SEVENS
	VPBROADCASTQ constants<>+16(SB), BITS
	VPBROADCASTD constants<>+24(SB), NIBBLE
	MOVL         $const_wideMultiplier, WIDE_MUL

	MOVQ    f+0(FP), CX
	MOVQ    flags+8(FP), DX
	MOVQ    text+16(FP), TEXTP
	MOVQ    size+24(FP), LIMIT
	MOVQ    from+32(FP), AT
	MOVQ    out+40(FP), OUT
	MOVQ    (filter_narrow+table_words)(CX), WORDS
	MOVQ    (filter_wide+table_words)(CX), WIDE
	MOVL    (filter_wide+table_shift)(CX), BX
	MOVL    BX, WIDE_SHIFT
	MOVBLZX filter_dense(CX), DENSE
	XORL    FOUND, FOUND
	MOVQ    FOUND, STORED

	// Near the end of a page, only blocks that lie wholly in the text are safe to read.
	LEAQ    -1(TEXTP)(LIMIT*1), BX
	LEAQ    (1-const_blockReach)(LIMIT), STOP
	SUBQ    filter_margin(CX), LIMIT
	ANDL    $4095, BX
	CMPL    BX, $(4096-const_blockReach)
	CMOVQLT LIMIT, STOP

	VPBROADCASTD   (filter_narrow+table_shift)(CX), WORD_SHIFT
	VBROADCASTI128 pairFlags_firstLow(DX), FIRST_LOW
	VBROADCASTI128 pairFlags_firstHigh(DX), FIRST_HIGH
	VBROADCASTI128 pairFlags_secondLow(DX), SECOND_LOW
	VBROADCASTI128 pairFlags_secondHigh(DX), SECOND_HIGH
	CMPQ           AT, STOP
	JGE            done
	LEAQ           (16+127)(SP), SLOTS
	ANDQ           $~127, SLOTS
	STORE_NARROW(AT)
	XORQ           $OTHER_SLOTS, SLOTS

	PCALIGN $32

block:
	LEAQ    const_blockSize(AT), BX
	CMPQ    BX, STOP
	CMOVQGE AT, BX
	STORE_NARROW(BX)
	XORQ    $OTHER_SLOTS, SLOTS

	VMOVDQU   (TEXTP)(AT*1), Y0
	VMOVDQU   1(TEXTP)(AT*1), Y1
	CLASSES(Y0, FIRST_LOW, FIRST_HIGH, Y2)
	CLASSES(Y1, SECOND_LOW, SECOND_HIGH, Y3)
	VPAND     Y3, Y2, Y2
	VPXOR     Y3, Y3, Y3
	VPCMPEQB  Y3, Y2, Y2
	VPMOVMSKB Y2, DX
	NOTL      DX

	VPOR  FOLD, Y1, Y1
	LOAD_WORDS(WORDS, SPARSE_SLOT, Y2)
	TEST_MASK(Y1, Y2, CX)
	TESTQ WIDE, WIDE
	JNZ   wide

dense:
	ANDL  $0x11111111, CX
	TESTL DENSE, DENSE
	JZ    verdict
	VPOR  3(TEXTP)(AT*1), FOLD, Y1
	LOAD_WORDS(WORDS, DENSE_SLOT, Y2)
	TEST_MASK(Y1, Y2, BX)
	ANDL  $0x44444444, BX
	ORL   BX, CX

verdict:
	// Only the first R12 bits are about the text.
	MOVQ    LIMIT, R12
	SUBQ    AT, R12
	MOVL    $const_blockSize, BX
	CMPQ    R12, BX
	CMOVQGT BX, R12
	MOVL    CX, BX
	ORL     DX, BX
	CMPQ    room+48(FP), $1
	JNE     collect
	BZHIL   R12, BX, BX
	JNZ     collect
	ADDQ    $const_blockSize, AT
	CMPQ    AT, STOP
	JLT     block

done:
	MOVQ FOUND, found+56(FP)
	MOVQ AT, next+64(FP)
	VZEROUPPER
	RET

	// Where many blocks are not quiet, no branch could guess which, so each is stored. Its place in out
	// does not depend on that either, or the next block's loads would have to wait for this one's verdict.
collect:
	BZHIL  R12, CX, CX
	BZHIL  R12, DX, DX
	MOVQ   AT, Block_at(OUT)
	MOVL   CX, Block_probes(OUT)
	MOVL   DX, Block_escapes(OUT)
	XORL   DX, DX
	BZHIL  R12, BX, BX
	SETNE  DX
	MOVQ   STORED, CX
	SHLXQ  CX, DX, DX
	ORQ    DX, FOUND
	INCQ   CX
	MOVQ   CX, STORED
	ADDQ   $Block__size, OUT
	ADDQ   $const_blockSize, AT
	CMPQ   CX, room+48(FP)
	JEQ    done
	CMPQ   AT, STOP
	JLT    block
	JMP    done

wide:
	// Y4 marks the lanes that are unbroken. The others all load the first word, which stays in the cache.
	VPOR         FOLD, Y0, Y0
	VPOR         4(TEXTP)(AT*1), FOLD, Y1
	VPMINSB      Y0, Y1, Y4
	VPOR         FOLD, NIBBLE, Y3
	VPCMPGTB     Y3, Y4, Y4
	VPCMPEQD     Y3, Y3, Y3
	VPCMPEQD     Y3, Y4, Y4
	VPMOVMSKB    Y4, R12
	VPBROADCASTD WIDE_MUL, Y3
	VPMULLD      Y3, Y1, Y1
	VPADDD       Y0, Y1, Y1
	VPAND        Y4, Y1, Y1
	VPBROADCASTD WIDE_SHIFT, Y3
	STORE_PLACES(Y1, Y3, WIDE_SLOT)
	LOAD_WORDS(WIDE, WIDE_SLOT, Y3)
	TEST_MASK(Y1, Y3, BX)
	ANDL         R12, BX
	ORL          BX, CX
	JMP          dense
